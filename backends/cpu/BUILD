load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "target",
    srcs = ["target.cc"],
    hdrs = ["target.h"],
    visibility = [
        "//backends/cpu/emitters:__pkg__",
        "//backends/cpu/entries:__pkg__",
        "//compiler:__pkg__",
        "//tools:__pkg__",
    ],
    deps = [
        "//backends/common/elementwise:features",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "matrix_tiling",
    srcs = ["matrix_tiling.cc"],
    hdrs = ["matrix_tiling.h"],
    visibility = ["//backends/cpu:__subpackages__"],
    deps = [
        ":target",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "pack_dots",
    srcs = ["pack_dots.cc"],
    hdrs = ["pack_dots.h"],
    pch = "hlo",
    visibility = [
        "//backends/cpu/entries:__pkg__",
        "//compiler:__pkg__",
    ],
    deps = [
        ":matrix_tiling",
        ":target",
        "//backends/common/planning:dot_operand",
        "//hlo/builder",
        "//hlo/builder:sum_products",
        "//hlo/ir",
        "//hlo/ir:plan",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "winograd",
    srcs = [
        "winograd.cc",
        "winograd_transforms.cc",
        "winograd_transforms.h",
    ],
    hdrs = ["winograd.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        ":matrix_tiling",
        ":pack_dots",
        ":target",
        "//hlo/builder",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/literal:rearrange",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "fusion_limits",
    hdrs = ["fusion_limits.h"],
    visibility = ["//compiler:__pkg__"],
    deps = [
        ":matrix_tiling",
        ":target",
        "//backends/common/planning:fuse",
        "//backends/common/planning:group_rows",
        "//backends/common/unrolled:outline",
    ],
)

graphcc_cc_library(
    name = "emit_program",
    srcs = [
        "emit_program.cc",
        "parallel_kernels.cc",
        "parallel_kernels.h",
        "parallel_steps.cc",
        "parallel_steps.h",
        "step_counters.cc",
        "step_counters.h",
    ],
    hdrs = ["emit_program.h"],
    pch = "codegen",
    visibility = ["//compiler:__pkg__"],
    deps = [
        ":target",
        "//backends/common:cost",
        "//backends/common:places",
        "//backends/common:program",
        "//backends/common:step_names",
        "//backends/common:weight_layout",
        "//backends/common/kernel",
        "//backends/cpu/emitters",
        "//hlo/analysis:kernel_calls",
        "//hlo/ir:plan",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "requirements",
    srcs = ["requirements.cc"],
    hdrs = ["requirements.h"],
    visibility = [
        "//compiler:__pkg__",
        "//compiler/interface:__pkg__",
    ],
    deps = [
        "//backends/common/llvm:target_machine",
        "//backends/cpu/runtime:requirement",
        "@toolchain//:mlir",
    ],
)
