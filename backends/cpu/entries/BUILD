load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "pack_shared_weights",
    srcs = ["pack_shared_weights.cc"],
    hdrs = ["pack_shared_weights.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        "//backends/common/planning:dot_operand",
        "//backends/cpu:matrix_tiling",
        "//backends/cpu:pack_dots",
        "//backends/cpu:target",
        "//hlo/ir:plan",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)
