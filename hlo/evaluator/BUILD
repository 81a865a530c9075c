load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "evaluator",
    srcs = ["evaluator.cc"],
    hdrs = ["evaluator.h"],
    pch = "hlo",
    visibility = [
        "//compiler:__pkg__",
        "//compiler/running:__pkg__",
        "//tests/hlo/builder:__pkg__",
        "//tests/random_graphs:__pkg__",
    ],
    deps = [
        ":host_memory",
        ":interpreter",
        "//hlo/ir",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "host_memory",
    srcs = ["host_memory.cc"],
    hdrs = ["host_memory.h"],
    visibility = ["//compiler/running:__pkg__"],
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "interpreter",
    srcs = [
        "contraction_ops.cc",
        "control_ops.cc",
        "fourier_ops.cc",
        "indexing_ops.cc",
        "interpreter.cc",
        "lifetimes.cc",
        "reduction_ops.cc",
        "scalar_region.cc",
        "scalar_region.h",
        "semantics.h",
        "shape_ops.cc",
        "tensor_group.h",
        "window_taps.h",
        "work.cc",
        "work.h",
    ],
    hdrs = [
        "interpreter.h",
        "lifetimes.h",
    ],
    pch = "hlo",
    visibility = ["//hlo/transforms:__subpackages__"],
    deps = [
        ":elementwise",
        "//hlo/ir",
        "//hlo/ir:plan",
        "//hlo/literal",
        "//hlo/literal:convert",
        "//hlo/literal:rearrange",
        "@toolchain//:abseil",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "elementwise",
    srcs = [
        "complex_formulas.cc",
        "elementwise.cc",
        "float_formulas.cc",
        "integer_formulas.cc",
    ],
    hdrs = [
        "elementwise.h",
        "formulas.h",
    ],
    pch = "hlo",
    visibility = [
        "//backends/common/unrolled:__pkg__",
        "//hlo/transforms:__pkg__",
    ],
    deps = [
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/literal:convert",
        "@toolchain//:mlir",
    ],
)
