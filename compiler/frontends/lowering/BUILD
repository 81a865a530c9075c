load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "lowering",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    pch = "hlo",
    visibility = ["//compiler/frontends:__subpackages__"],
    deps = [
        "//compiler/frontends:model",
        "//hlo/builder",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/literal:convert",
        "//hlo/transforms/specialize",
        "@toolchain//:mlir",
    ],
)
