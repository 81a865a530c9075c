load("//build_tools:cc.bzl", "graphcc_cc_library")
load("//build_tools:proto.bzl", "proto_cc_library")

package(default_visibility = ["//visibility:private"])

proto_cc_library(
    name = "proto",
    src = "hlo.proto",
)

graphcc_cc_library(
    name = "shapes",
    srcs = ["shapes.cc"],
    hdrs = [
        "dot_algorithms.h",
        "shapes.h",
    ],
    pch = "hlo",
    deps = [
        ":proto",
        "//compiler/frontends:limits",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "text",
    srcs = glob(["text/*.cc"]),
    hdrs = glob(["text/*.h"]),
    pch = "hlo",
    deps = [
        ":proto",
        ":shapes",
        "//compiler/frontends:limits",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/literal:convert",
        "@toolchain//:abseil",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "lowering",
    srcs = glob(["lowering/*.cc"]),
    hdrs = glob(["lowering/*.h"]),
    pch = "hlo",
    deps = [
        ":proto",
        ":shapes",
        "//compiler/frontends/sharding",
        "//compiler/frontends/stablehlo:text_limits",
        "//hlo/builder",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/literal:convert",
        "//hlo/literal:rearrange",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "xla",
    srcs = [
        "entry.cc",
        "entry.h",
        "graph.cc",
        "graph.h",
        "importer.cc",
        "importer.h",
        "reader.cc",
    ],
    hdrs = ["reader.h"],
    pch = "hlo",
    visibility = ["//compiler/frontends:__pkg__"],
    deps = [
        ":lowering",
        ":proto",
        ":shapes",
        ":text",
        "//compiler/frontends:model",
        "//compiler/frontends:model_file",
        "//compiler/frontends:port_attributes",
        "//compiler/frontends:text",
        "//compiler/frontends:wire_format",
        "//compiler/frontends/sharding",
        "//hlo/analysis:unsupported_ops",
        "//hlo/ir",
        "@toolchain//:abseil",
        "@toolchain//:mlir",
    ],
)
