load("//build_tools:cc.bzl", "graphcc_cc_library")
load("//build_tools:embed.bzl", "embedded_bytes")
load("//build_tools:proto.bzl", "proto_cc_library")

package(default_visibility = ["//visibility:private"])

proto_cc_library(
    name = "definition_proto",
    src = "definition.proto",
)

graphcc_cc_library(
    name = "definition",
    srcs = ["definition.cc"],
    hdrs = ["definition.h"],
    pch = "mlir",
    visibility = ["//compiler/custom_ops/python:__pkg__"],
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
    visibility = [
        "//tests/fuzz:__pkg__",
        "//tools:__pkg__",
    ],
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
    visibility = ["//tools:__pkg__"],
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
    visibility = [
        "//compiler/loading:__pkg__",
        "//compiler/running:__pkg__",
        "//tools:__pkg__",
    ],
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
    visibility = [
        "//compiler/loading:__pkg__",
        "//compiler/running:__pkg__",
    ],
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
    visibility = ["//compiler/loading:__pkg__"],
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
    visibility = [
        "//compiler/running:__pkg__",
        "//tools:__pkg__",
    ],
    deps = [
        "//backends/common/runtime:kernel_host",
        "//hlo/analysis:kernel_calls",
        "//hlo/ir",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)
