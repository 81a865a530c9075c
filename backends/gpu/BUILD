load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "target",
    hdrs = ["target.h"],
    visibility = [
        ":__subpackages__",
        "//compiler:__pkg__",
        "//tools:__pkg__",
    ],
    deps = ["//backends/common/elementwise:features"],
)

graphcc_cc_library(
    name = "program",
    hdrs = ["program.h"],
    visibility = ["//backends/gpu/emitters:__pkg__"],
    deps = [
        "//backends/common:places",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "fusion_limits",
    hdrs = ["fusion_limits.h"],
    visibility = [
        "//backends/gpu/attention:__pkg__",
        "//backends/gpu/emitters:__pkg__",
        "//compiler:__pkg__",
    ],
    deps = [
        ":target",
        "//backends/common/planning:fuse",
        "//backends/common/planning:group_rows",
        "//backends/common/unrolled:outline",
    ],
)

graphcc_cc_library(
    name = "count_loops",
    srcs = ["count_loops.cc"],
    hdrs = ["count_loops.h"],
    pch = "hlo",
    visibility = [
        "//backends/gpu/emitters:__pkg__",
        "//compiler:__pkg__",
    ],
    deps = [
        "//hlo/analysis:counters",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "emit_program",
    srcs = ["emit_program.cc"],
    hdrs = ["emit_program.h"],
    pch = "codegen",
    visibility = ["//compiler:__pkg__"],
    deps = [
        ":count_loops",
        ":program",
        ":residents",
        ":target",
        "//backends/common:weight_layout",
        "//backends/common/kernel",
        "//backends/gpu/emitters",
        "//hlo/analysis:kernel_calls",
        "//hlo/ir:plan",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "ptx",
    srcs = [
        "ptx.cc",
        "vector_accesses.cc",
        "vector_accesses.h",
    ],
    hdrs = ["ptx.h"],
    pch = "mlir",
    visibility = ["//compiler:__pkg__"],
    deps = [
        ":target",
        "//backends/common/llvm:lowering",
        "//backends/common/llvm:machine_code",
        "//backends/common/llvm:optimizer",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "residents",
    srcs = ["residents.cc"],
    hdrs = ["residents.h"],
    pch = "hlo",
    visibility = ["//backends/gpu/emitters:__pkg__"],
    deps = [
        ":count_loops",
        ":target",
        "//backends/common:places",
        "//backends/common/kernel",
        "//backends/common/planning:row_temporaries",
        "//hlo/analysis:index_maps",
        "//hlo/ir",
        "//hlo/ir:plan",
    ],
)

graphcc_cc_library(
    name = "split_reductions",
    srcs = ["split_reductions.cc"],
    hdrs = ["split_reductions.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        ":target",
        "//backends/common/kernel",
        "//hlo/builder",
        "//hlo/ir",
        "//hlo/ir:plan",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "host_plan",
    srcs = ["host_plan.cc"],
    hdrs = ["host_plan.h"],
    pch = "mlir",
    visibility = [
        "//compiler:__pkg__",
        "//compiler/interface:__pkg__",
    ],
    deps = [
        ":program",
        ":target",
        "//backends/gpu/runtime:tables",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "ptxas",
    srcs = ["ptxas.cc"],
    hdrs = ["ptxas.h"],
    visibility = [
        "//compiler:__pkg__",
        "//tools:__pkg__",
    ],
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "device_memory",
    srcs = ["device_memory.cc"],
    hdrs = ["device_memory.h"],
    visibility = [
        "//compiler/running:__pkg__",
        "//tests/random_graphs:__pkg__",
    ],
    deps = [
        "//backends/gpu/runtime:device",
        "@toolchain//:mlir",
    ],
)
