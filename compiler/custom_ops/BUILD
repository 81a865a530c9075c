load("//build_tools:cc.bzl", "graphcc_cc_library")
load("//build_tools:embed.bzl", "embedded_bytes")
load("//build_tools:proto.bzl", "proto_cc_library")

package(default_visibility = [
    "//compiler:__subpackages__",
    "//tests/fuzz:__pkg__",
    "//tools:__pkg__",
])

proto_cc_library(
    name = "definition_proto",
    src = "definition.proto",
    visibility = ["//visibility:private"],
)

graphcc_cc_library(
    name = "definition",
    srcs = ["definition.cc"],
    hdrs = ["definition.h"],
    pch = "mlir",
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "reader",
    srcs = [
        "field_syntax.cc",
        "field_syntax.h",
        "op_reader.cc",
        "op_reader.h",
        "reader.cc",
        "text_position.h",
    ],
    hdrs = ["reader.h"],
    pch = "mlir",
    deps = [
        ":definition",
        ":definition_proto",
        "//compiler:dimension_expression",
        "//compiler:element_types",
        "//compiler/frontends:text",
        "//hlo/transforms:custom_call_targets",
        "@toolchain//:mlir",
        "@toolchain//:protobuf",
    ],
)

embedded_bytes(
    name = "kernel_types",
    src = "//backends/common/abi:kernel.h",
)

graphcc_cc_library(
    name = "kernel_header",
    srcs = [
        "kernel_header.cc",
        "kernel_types.inc",
    ],
    hdrs = ["kernel_header.h"],
    pch = "mlir",
    deps = [
        ":definition",
        "//compiler:element_types",
        "//compiler/frontends:text",
        "//compiler/interface:header",
        "//compiler/interface:names",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "library",
    srcs = [
        "attribute_values.cc",
        "library.cc",
        "matched_call.cc",
    ],
    hdrs = [
        "attribute_values.h",
        "library.h",
        "matched_call.h",
    ],
    pch = "hlo",
    deps = [
        ":definition",
        "//compiler:dimension_expression",
        "//compiler:element_types",
        "//compiler/frontends:extensions",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "bind_calls",
    srcs = ["bind_calls.cc"],
    hdrs = ["bind_calls.h"],
    pch = "hlo",
    deps = [
        ":library",
        "//hlo/analysis:kernel_calls",
        "//hlo/ir",
        "//hlo/transforms:called_computation",
        "//hlo/transforms:inline_calls",
        "//hlo/transforms/specialize",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "attach_gradients",
    srcs = ["attach_gradients.cc"],
    hdrs = ["attach_gradients.h"],
    pch = "hlo",
    deps = [
        ":library",
        "//compiler/gradients:options",
        "//hlo/analysis:kernel_calls",
        "//hlo/builder",
        "//hlo/builder:gradient_markers",
        "//hlo/ir",
        "//hlo/transforms:called_computation",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "loaded_kernels",
    srcs = ["loaded_kernels.cc"],
    hdrs = ["loaded_kernels.h"],
    linkopts = ["-ldl"],
    pch = "hlo",
    deps = [
        "//backends/common/runtime:kernel_host",
        "//hlo/analysis:kernel_calls",
        "//hlo/ir",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)
