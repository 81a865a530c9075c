load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "kernel",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    pch = "codegen",
    visibility = ["//backends:__subpackages__"],
    deps = [
        "//backends/common/elementwise",
        "//hlo/analysis:index",
        "//hlo/analysis:index_maps",
        "//hlo/ir",
        "//hlo/ir:plan",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)
