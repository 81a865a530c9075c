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
    ],
    deps = [
        "//hlo/ir",
        "//hlo/transforms/expand/expr",
        "//hlo/transforms/expand/math:complex_math",
        "@toolchain//:mlir",
    ],
)
