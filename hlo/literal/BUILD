load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "literal",
    srcs = [
        "blob_pool.cc",
        "blob_pool.h",
        "constants.cc",
        "literal.cc",
    ],
    hdrs = [
        "constants.h",
        "literal.h",
    ],
    pch = "hlo",
    visibility = [
        "//backends:__subpackages__",
        "//compiler:__subpackages__",
        "//hlo:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//hlo/ir",
        "@toolchain//:abseil",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "convert",
    srcs = [
        "convert.cc",
        "scalar.cc",
    ],
    hdrs = [
        "convert.h",
        "scalar.h",
    ],
    pch = "hlo",
    visibility = [
        "//backends/common/unrolled:__pkg__",
        "//compiler:__subpackages__",
        "//hlo:__subpackages__",
        "//tests/random_graphs:__pkg__",
        "//tests/random_graphs/generator:__pkg__",
    ],
    deps = [
        ":literal",
        "@toolchain//:abseil",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "rearrange",
    srcs = [
        "rearrange.cc",
        "strided_copy.cc",
    ],
    hdrs = [
        "index.h",
        "rearrange.h",
        "strided_copy.h",
    ],
    pch = "hlo",
    visibility = [
        "//backends:__subpackages__",
        "//compiler:__subpackages__",
        "//hlo:__subpackages__",
    ],
    deps = [
        ":literal",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)
