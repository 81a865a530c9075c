load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "chlo",
    srcs = ["expand_chlo.cc"],
    hdrs = ["expand_chlo.h"],
    pch = "hlo",
    visibility = [
        "//compiler:__pkg__",
        "//hlo/transforms/gradient:__pkg__",
    ],
    deps = [
        "//hlo/ir",
        "//hlo/transforms/expand/expr",
        "//hlo/transforms/expand/math:special_functions",
        "@toolchain//:mlir",
    ],
)
