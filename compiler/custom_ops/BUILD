load("//build_tools:cc.bzl", "graphcc_cc_library")
load("//build_tools:embed.bzl", "embedded_bytes")
load("//build_tools:proto.bzl", "proto_cc_library")

package(default_visibility = [
    "//compiler:__subpackages__",
    "//tests:__subpackages__",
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
