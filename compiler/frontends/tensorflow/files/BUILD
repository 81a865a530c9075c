load("//build_tools:cc.bzl", "graphcc_cc_library")
load("//build_tools:proto.bzl", "proto_cc_library")

package(default_visibility = ["//visibility:private"])

proto_cc_library(
    name = "proto",
    src = "tensorflow.proto",
)

# Protobuf's headers are slow to compile, and none leaves this package.
graphcc_cc_library(
    name = "files",
    srcs = [
        "checkpoint.cc",
        "graph.cc",
        "graph.h",
        "saved_gradients.cc",
        "saved_gradients.h",
        "saved_graph.cc",
        "sorted_table.cc",
        "tensors.cc",
        "tensors.h",
    ],
    hdrs = [
        "checkpoint.h",
        "saved_graph.h",
        "sorted_table.h",
    ],
    pch = "hlo",
    visibility = [
        "//compiler/frontends/tensorflow:__pkg__",
        "//tests/fuzz:__pkg__",
    ],
    deps = [
        ":proto",
        "//compiler/frontends:data_file",
        "//compiler/frontends:text",
        "//compiler/frontends:wire_format",
        "//compiler/frontends/lowering",
        "//compiler/frontends/tensorflow:program",
        "//compiler/frontends/tensorflow/lowering",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/literal:rearrange",
        "@toolchain//:abseil",
        "@toolchain//:mlir",
        "@toolchain//:protobuf",
    ],
)
