load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "program",
    hdrs = [
        "profiled_step.h",
        "program.h",
    ],
    visibility = [
        "//backends:__subpackages__",
        "//compiler:__subpackages__",
    ],
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "weight_layout",
    srcs = ["weight_layout.cc"],
    hdrs = ["weight_layout.h"],
    pch = "hlo",
    visibility = [
        "//backends:__subpackages__",
        "//compiler:__subpackages__",
    ],
    deps = [
        "//backends/common/planning:arena",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "places",
    srcs = ["places.cc"],
    hdrs = ["places.h"],
    pch = "hlo",
    visibility = [
        "//backends:__subpackages__",
        "//compiler/report:__pkg__",
    ],
    deps = [
        ":weight_layout",
        "//hlo/ir:plan",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "cost",
    srcs = ["cost.cc"],
    hdrs = ["cost.h"],
    pch = "hlo",
    visibility = [
        "//backends/cpu:__pkg__",
        "//compiler/report:__pkg__",
    ],
    deps = [
        ":loop_steps",
        "//hlo/ir",
        "//hlo/ir:plan",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "loop_steps",
    srcs = ["loop_steps.cc"],
    hdrs = ["loop_steps.h"],
    pch = "hlo",
    visibility = [
        "//compiler:__pkg__",
        "//compiler/report:__pkg__",
    ],
    deps = [
        "//hlo/analysis:counters",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "step_names",
    srcs = ["step_names.cc"],
    hdrs = ["step_names.h"],
    pch = "hlo",
    visibility = [
        "//backends/cpu:__pkg__",
        "//compiler/report:__pkg__",
    ],
    deps = [
        "//hlo/analysis:kernel_calls",
        "//hlo/ir:plan",
        "@toolchain//:mlir",
    ],
)
