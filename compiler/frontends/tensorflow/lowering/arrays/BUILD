load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "arrays",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    pch = "hlo",
    visibility = [
        "//compiler/frontends/tensorflow/lowering:__pkg__",
        "//compiler/frontends/tensorflow/lowering/networks:__pkg__",
        "//compiler/frontends/tensorflow/lowering/state:__pkg__",
    ],
    deps = [
        "//compiler/frontends/lowering/arrays",
        "//compiler/frontends/tensorflow/lowering",
        "//hlo/builder",
        "//hlo/builder:broadcast",
        "//hlo/builder:edges",
        "//hlo/builder:indexing",
        "//hlo/builder:reductions",
        "//hlo/builder:slices",
        "//hlo/ir",
        "//hlo/transforms/expand/expr",
        "@toolchain//:mlir",
    ],
)
