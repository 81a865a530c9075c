load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "tables",
    srcs = ["tables.cc"],
    hdrs = ["tables.h"],
    visibility = ["//backends:__subpackages__"],
    deps = [
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "fft",
    srcs = [
        "expand_fft.cc",
        "transforms.cc",
        "transforms.h",
    ],
    hdrs = ["expand_fft.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        ":tables",
        "//hlo/ir:plan",
        "//hlo/literal",
        "//hlo/literal:convert",
        "//hlo/transforms/expand/expr",
        "@toolchain//:mlir",
    ],
)
