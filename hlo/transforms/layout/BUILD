load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "layout",
    srcs = [
        "assign_layouts.cc",
        "reorder.cc",
        "reorder.h",
        "short_rows.cc",
        "short_rows.h",
        "sites.cc",
        "sites.h",
    ],
    hdrs = ["assign_layouts.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        "//hlo/builder",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "expand_thin_dots",
    srcs = ["expand_thin_dots.cc"],
    hdrs = ["expand_thin_dots.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        "//hlo/builder",
        "//hlo/builder:sum_products",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "split_components",
    srcs = ["split_components.cc"],
    hdrs = ["split_components.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        "//hlo/builder",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/transforms/expand/regions:scalar_regions",
        "@toolchain//:mlir",
    ],
)
