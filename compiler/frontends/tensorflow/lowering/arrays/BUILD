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
        "//compiler/frontends/lowering",
        "//compiler/frontends/lowering/arrays",
        "//compiler/frontends/tensorflow/lowering",
        "//hlo/builder:broadcast",
        "//hlo/builder:edges",
        "//hlo/builder:image",
        "//hlo/builder:indexing",
        "//hlo/builder:reductions",
        "//hlo/builder:slices",
        "//hlo/literal",
        "//hlo/transforms/expand/expr",
        "@toolchain//:mlir",
    ],
)
