load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "state",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    pch = "hlo",
    visibility = ["//compiler/frontends/tensorflow/lowering:__pkg__"],
    deps = [
        "//compiler/frontends/tensorflow/lowering",
        "//compiler/frontends/tensorflow/lowering/arrays",
        "//hlo/builder:indexing",
    ],
)
