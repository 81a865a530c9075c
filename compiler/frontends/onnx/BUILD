load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

# How the library was built.
ONNX_DEFINES = [
    "ONNX_ML=1",
    "ONNX_NAMESPACE=onnx",
]

# ONNX's library throws, so the files that call it cannot use a precompiled header.
graphcc_cc_library(
    name = "library",
    srcs = [
        "file.cc",
        "recent_opsets.cc",
        "recent_opsets.h",
        "schema.cc",
        "text.cc",
    ],
    hdrs = [
        "file.h",
        "schema.h",
        "text.h",
    ],
    local_defines = ONNX_DEFINES,
    deps = [
        "//compiler/frontends:model_file",
        "//compiler/frontends:text",
        "@toolchain//:mlir",
        "@toolchain//:onnx",
    ],
)

graphcc_cc_library(
    name = "onnx",
    srcs = [
        "body.cc",
        "body.h",
        "catalog.cc",
        "catalog.h",
        "importer.cc",
        "importer.h",
        "node.cc",
        "node.h",
        "origin.cc",
        "origin.h",
        "reader.cc",
        "signature.cc",
        "signature.h",
        "survey.cc",
        "survey.h",
        "tensors.cc",
        "tensors.h",
    ],
    hdrs = ["reader.h"],
    local_defines = ONNX_DEFINES,
    pch = "hlo",
    visibility = [
        "//compiler:__pkg__",
        "//compiler/frontends:__pkg__",
    ],
    deps = [
        ":library",
        "//compiler/frontends:data_file",
        "//compiler/frontends:deferred_body",
        "//compiler/frontends:extensions",
        "//compiler/frontends:limits",
        "//compiler/frontends:model",
        "//compiler/frontends:model_file",
        "//compiler/frontends/lowering",
        "//compiler/frontends/onnx/lowering",
        "//hlo/analysis:unsupported_ops",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/literal:convert",
        "@toolchain//:mlir",
    ],
)
