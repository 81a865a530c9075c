load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "split_complex",
    srcs = [
        "elementwise.cc",
        "parts.h",
        "split_complex.cc",
    ],
    hdrs = ["split_complex.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        "//hlo/analysis:kernel_calls",
        "//hlo/analysis:unsupported_ops",
        "//hlo/builder",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/literal:rearrange",
        "//hlo/transforms/expand/math:complex_math",
        "@toolchain//:mlir",
    ],
)
