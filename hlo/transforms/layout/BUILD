load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "layout",
    srcs = [
        "assign_layouts.cc",
        "reorder.cc",
        "reorder.h",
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
