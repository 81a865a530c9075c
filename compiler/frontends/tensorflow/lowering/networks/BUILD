load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "networks",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    pch = "hlo",
    visibility = ["//compiler/frontends/tensorflow/lowering:__pkg__"],
    deps = [
        "//compiler/frontends/lowering:formulas",
        "//compiler/frontends/tensorflow/lowering",
        "//compiler/frontends/tensorflow/lowering/arrays",
        "//hlo/builder:broadcast",
        "//hlo/builder:convolution",
        "//hlo/builder:image",
        "//hlo/builder:indexing",
        "//hlo/builder:normalization",
        "//hlo/builder:pooling",
        "//hlo/builder:resize",
        "//hlo/builder:slices",
        "//hlo/transforms/expand/math:complex_math",
    ],
)
