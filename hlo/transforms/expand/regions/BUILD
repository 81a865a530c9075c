load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "scalar_regions",
    srcs = ["scalar_regions.cc"],
    hdrs = ["scalar_regions.h"],
    pch = "hlo",
    visibility = ["//hlo/transforms:__subpackages__"],
    deps = [
        "//hlo/builder",
        "//hlo/ir",
        "//hlo/literal:convert",
        "//hlo/literal:rearrange",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "regions",
    srcs = [
        "bitcast.cc",
        "bitcast.h",
        "expand_cumulative.cc",
        "expand_for_kernels.cc",
    ],
    hdrs = [
        "expand_cumulative.h",
        "expand_for_kernels.h",
    ],
    pch = "hlo",
    visibility = [
        "//compiler:__pkg__",
        "//hlo/transforms/gradient:__pkg__",
    ],
    deps = [
        ":scalar_regions",
        "//hlo/analysis:reducers",
        "//hlo/builder",
        "//hlo/ir",
        "//hlo/ir:plan",
        "//hlo/transforms/expand/expr",
        "@toolchain//:mlir",
    ],
)
