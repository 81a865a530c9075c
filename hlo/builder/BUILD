load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

FRONTENDS = ["//compiler/frontends:__subpackages__"]

graphcc_cc_library(
    name = "builder",
    srcs = ["builder.cc"],
    hdrs = ["builder.h"],
    pch = "hlo",
    visibility = [
        "//backends:__subpackages__",
        "//compiler:__subpackages__",
        "//hlo/transforms:__subpackages__",
        "//tests/hlo/builder:__pkg__",
        "//tests/random_graphs/generator:__pkg__",
    ],
    deps = [
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/literal:convert",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "broadcast",
    srcs = ["broadcast.cc"],
    hdrs = ["broadcast.h"],
    pch = "hlo",
    visibility = FRONTENDS,
    deps = [
        ":builder",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "contractions",
    srcs = ["contractions.cc"],
    hdrs = ["contractions.h"],
    pch = "hlo",
    visibility = FRONTENDS,
    deps = [
        ":broadcast",
        ":builder",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "indexing",
    srcs = ["indexing.cc"],
    hdrs = ["indexing.h"],
    pch = "hlo",
    visibility = [
        "//backends/gpu/algorithms:__pkg__",
        "//compiler/frontends:__subpackages__",
        "//hlo/transforms/expand/sort:__pkg__",
    ],
    deps = [
        ":broadcast",
        ":builder",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "reductions",
    srcs = ["reductions.cc"],
    hdrs = ["reductions.h"],
    pch = "hlo",
    visibility = [
        "//compiler/frontends:__subpackages__",
        "//hlo/transforms/gradient:__pkg__",
        "//tests/random_graphs/generator:__pkg__",
    ],
    deps = [
        ":builder",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "image",
    srcs = ["image.cc"],
    hdrs = ["image.h"],
    pch = "hlo",
    visibility = FRONTENDS,
    deps = [
        ":builder",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "convolution",
    srcs = ["convolution.cc"],
    hdrs = ["convolution.h"],
    pch = "hlo",
    visibility = FRONTENDS,
    deps = [
        ":builder",
        ":image",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "pooling",
    srcs = ["pooling.cc"],
    hdrs = ["pooling.h"],
    pch = "hlo",
    visibility = FRONTENDS,
    deps = [
        ":builder",
        ":image",
        ":reductions",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "normalization",
    srcs = ["normalization.cc"],
    hdrs = ["normalization.h"],
    pch = "hlo",
    visibility = FRONTENDS,
    deps = [
        ":builder",
        ":reductions",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "float_vector",
    srcs = ["float_vector.cc"],
    hdrs = ["float_vector.h"],
    pch = "hlo",
    visibility = FRONTENDS,
    deps = [
        ":builder",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/literal:convert",
    ],
)

graphcc_cc_library(
    name = "resize",
    srcs = ["resize.cc"],
    hdrs = ["resize.h"],
    pch = "hlo",
    visibility = FRONTENDS,
    deps = [
        ":builder",
        ":float_vector",
        ":indexing",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "edges",
    srcs = ["edges.cc"],
    hdrs = ["edges.h"],
    pch = "hlo",
    visibility = FRONTENDS,
    deps = [
        ":builder",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "slices",
    srcs = ["slices.cc"],
    hdrs = ["slices.h"],
    pch = "hlo",
    visibility = FRONTENDS,
    deps = [
        ":builder",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "sum_products",
    srcs = ["sum_products.cc"],
    hdrs = ["sum_products.h"],
    pch = "hlo",
    visibility = [
        "//backends:__subpackages__",
        "//hlo/transforms/layout:__pkg__",
    ],
    deps = [
        ":builder",
        "//hlo/ir",
    ],
)

graphcc_cc_library(
    name = "gradient_markers",
    srcs = ["gradient_markers.cc"],
    hdrs = ["gradient_markers.h"],
    pch = "hlo",
    visibility = [
        "//compiler:__subpackages__",
        "//hlo/transforms/gradient:__pkg__",
    ],
    deps = [
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)
