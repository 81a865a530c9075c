load("//build_tools:cc.bzl", "graphcc_cc_library")

# Ops on arrays that several formats have, with their checks.
graphcc_cc_library(
    name = "arrays",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    pch = "hlo",
    visibility = ["//compiler/frontends:__subpackages__"],
    deps = [
        "//compiler/frontends/lowering",
        "//hlo/builder:image",
        "//hlo/builder:indexing",
        "//hlo/builder:slices",
        "//hlo/literal:convert",
        "//hlo/literal:rearrange",
        "@toolchain//:mlir",
    ],
)
