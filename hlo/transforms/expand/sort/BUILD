load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "sort",
    srcs = [
        "expand_sorts.cc",
        "keys.cc",
        "keys.h",
        "network.cc",
        "network.h",
    ],
    hdrs = ["expand_sorts.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        "//hlo/builder:indexing",
        "//hlo/ir",
        "//hlo/ir:plan",
        "//hlo/transforms/expand/expr",
        "//hlo/transforms/expand/regions:scalar_regions",
        "@toolchain//:mlir",
    ],
)
