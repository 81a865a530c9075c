load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "emitters",
    srcs = [
        "emitters.h",
        "kernel.cc",
        "kernel.h",
        "kernel_library.cc",
        "loop_emitter.cc",
        "matrix_emitter.cc",
        "reduction_emitter.cc",
        "scatter_emitter.cc",
        "sort_emitter.cc",
    ],
    hdrs = ["kernel_library.h"],
    pch = "codegen",
    visibility = ["//backends/cpu:__pkg__"],
    deps = [
        "//backends/common:program",
        "//backends/common/kernel",
        "//backends/cpu:matrix_tiling",
        "//backends/cpu:target",
        "//hlo/analysis:index",
        "//hlo/analysis:index_maps",
        "//hlo/ir:plan",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)
