load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "control",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    pch = "hlo",
    visibility = [
        "//compiler/frontends/tensorflow:__pkg__",
        "//compiler/frontends/tensorflow/lowering:__pkg__",
    ],
    deps = [
        "//compiler/frontends/lowering",
        "//compiler/frontends/tensorflow/lowering",
        "//hlo/builder:indexing",
        "//hlo/builder:slices",
        "//hlo/ir",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)
