# Calls a model inside graphcc, for `run` and `bench`.

load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "executable",
    srcs = ["executable.cc"],
    hdrs = ["executable.h"],
    pch = "mlir",
    deps = [
        "//backends/common:program",
        "//backends/common/abi",
        "//backends/common/llvm:loaded_object",
        "//backends/gpu:device_memory",
        "//compiler:compile",
        "//compiler/custom_ops:loaded_kernels",
        "//hlo/evaluator:host_memory",
        "//hlo/ir",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "run",
    srcs = ["run.cc"],
    hdrs = ["run.h"],
    pch = "hlo",
    visibility = ["//tools:__pkg__"],
    deps = [
        ":executable",
        "//compiler:compile",
        "//compiler:diagnostics",
        "//compiler:pipeline",
        "//compiler/custom_ops:loaded_kernels",
        "//compiler/frontends:model",
        "//hlo/evaluator",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "benchmark",
    srcs = ["benchmark.cc"],
    hdrs = ["benchmark.h"],
    pch = "mlir",
    visibility = ["//tools:__pkg__"],
    deps = [
        ":executable",
        "//compiler/frontends:model",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/literal:convert",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "profile",
    srcs = ["profile.cc"],
    hdrs = ["profile.h"],
    pch = "mlir",
    visibility = ["//tools:__pkg__"],
    deps = [
        ":benchmark",
        ":executable",
        "//backends/common:program",
        "//compiler/report:source_names",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "comparison",
    srcs = ["comparison.cc"],
    hdrs = ["comparison.h"],
    pch = "hlo",
    visibility = ["//tests/random_graphs:__pkg__"],
    deps = [
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/literal:convert",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "check",
    srcs = ["check.cc"],
    hdrs = ["check.h"],
    pch = "hlo",
    visibility = ["//tools:__pkg__"],
    deps = [
        ":comparison",
        ":run",
        "//compiler:diagnostics",
        "//compiler:pipeline",
        "//compiler:saved_module",
        "//compiler/custom_ops:bind_calls",
        "//compiler/custom_ops:library",
        "//compiler/frontends:model",
        "//hlo/ir",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)
