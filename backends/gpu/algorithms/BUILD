load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "scatter_plan",
    srcs = ["scatter_plan.cc"],
    hdrs = ["scatter_plan.h"],
    pch = "hlo",
    deps = [
        "//backends/common/kernel",
        "//backends/gpu:target",
        "//hlo/ir",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "passes",
    srcs = [
        "join_exchanges.cc",
        "order_scatters.cc",
    ],
    hdrs = ["passes.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        ":scatter_plan",
        "//backends/gpu:target",
        "//hlo/builder:indexing",
        "//hlo/ir",
        "//hlo/ir:plan",
        "//hlo/literal:rearrange",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "algorithms",
    srcs = [
        "accumulate_emitter.cc",
        "atomics.cc",
        "atomics.h",
        "exchange_emitter.cc",
        "fourier_emitter.cc",
        "restore_ties_emitter.cc",
        "scalars.cc",
        "scalars.h",
        "scatter_emitter.cc",
        "sort_emitter.cc",
        "stage_groups.cc",
        "stage_groups.h",
    ],
    hdrs = ["algorithms.h"],
    pch = "codegen",
    visibility = ["//backends/gpu/emitters:__pkg__"],
    deps = [
        ":scatter_plan",
        "//backends/common/algorithms",
        "//backends/common/kernel",
        "//backends/common/math",
        "//backends/gpu:target",
        "//backends/gpu/emitters:kernel",
        "//hlo/analysis:index_maps",
        "//hlo/ir",
        "//hlo/transforms/expand/fft:tables",
        "@toolchain//:mlir",
    ],
)
