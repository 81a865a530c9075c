load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "algorithms",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    pch = "codegen",
    visibility = ["//backends:__subpackages__"],
    deps = [
        "//backends/common/kernel",
        "//backends/common/math",
        "//hlo/analysis:index_maps",
        "//hlo/ir:plan",
        "//hlo/transforms/expand/fft:tables",
        "@toolchain//:mlir",
    ],
)
