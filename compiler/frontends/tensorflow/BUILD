load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "program",
    hdrs = [
        "endpoints.h",
        "program.h",
    ],
    visibility = ["//compiler/frontends/tensorflow/files:__pkg__"],
    deps = [
        "//compiler/frontends:extensions",
        "//compiler/frontends/lowering",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "importer",
    srcs = [
        "captures.cc",
        "captures.h",
        "custom_nodes.cc",
        "custom_nodes.h",
        "dataflow.cc",
        "dataflow.h",
        "differentiable.cc",
        "differentiable.h",
        "frames.cc",
        "frames.h",
        "gradients.cc",
        "gradients.h",
        "guard.cc",
        "guard.h",
        "importer.cc",
        "order.cc",
        "scope.h",
        "survey.cc",
    ],
    hdrs = [
        "importer.h",
        "order.h",
        "survey.h",
    ],
    pch = "hlo",
    deps = [
        ":program",
        "//compiler/frontends:model",
        "//compiler/frontends/lowering",
        "//compiler/frontends/lowering:formulas",
        "//compiler/frontends/tensorflow/lowering",
        "//compiler/frontends/tensorflow/lowering:table",
        "//compiler/frontends/tensorflow/lowering/control",
        "//hlo/analysis:unsupported_ops",
        "//hlo/builder",
        "//hlo/builder:gradient_markers",
        "//hlo/builder:normalization",
        "//hlo/literal",
        "//hlo/transforms/expand/expr",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "options",
    srcs = ["options.cc"],
    hdrs = ["options.h"],
    pch = "mlir",
    visibility = ["//compiler:__subpackages__"],
    deps = [
        "//compiler/frontends:model",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "tensorflow",
    srcs = [
        "choose.cc",
        "choose.h",
        "outputs.cc",
        "outputs.h",
        "reader.cc",
        "restore.cc",
        "restore.h",
        "signature.cc",
        "signature.h",
        "variables.cc",
        "variables.h",
    ],
    hdrs = ["reader.h"],
    pch = "hlo",
    visibility = [
        "//compiler:__pkg__",
        "//compiler/frontends:__pkg__",
        "//tools:__pkg__",
    ],
    deps = [
        ":importer",
        ":options",
        ":program",
        "//compiler/frontends:deferred_body",
        "//compiler/frontends:extensions",
        "//compiler/frontends:limits",
        "//compiler/frontends:model",
        "//compiler/frontends:model_file",
        "//compiler/frontends/lowering",
        "//compiler/frontends/tensorflow/files",
        "//compiler/frontends/tensorflow/lowering",
        "//compiler/frontends/tensorflow/lowering:table",
        "//hlo/ir",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)
