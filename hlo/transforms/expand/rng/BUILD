load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "rng",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    pch = "hlo",
    visibility = [
        "//compiler:__subpackages__",
        "//hlo/transforms:__pkg__",
        "//hlo/transforms/expand:__pkg__",
    ],
    deps = [
        "//hlo/builder",
        "//hlo/ir",
        "//hlo/ir:plan",
        "//hlo/transforms/expand/expr",
        "@toolchain//:mlir",
    ],
)
