load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "math",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    pch = "hlo",
    visibility = ["//compiler/frontends/tensorflow/lowering:__pkg__"],
    deps = [
        "//compiler/frontends/lowering:formulas",
        "//compiler/frontends/tensorflow/lowering",
        "//hlo/builder:broadcast",
        "//hlo/builder:contractions",
        "//hlo/builder:float_vector",
        "//hlo/builder:normalization",
        "//hlo/builder:reductions",
        "//hlo/builder:slices",
        "//hlo/transforms/expand/linalg",
        "//hlo/transforms/expand/math:complex_math",
        "//hlo/transforms/expand/rng",
        "@toolchain//:mlir",
    ],
)
