load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "inline_shifts",
    srcs = ["inline_shifts.cc"],
    hdrs = ["inline_shifts.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        "//hlo/builder",
        "//hlo/ir",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "alternate_buffers",
    srcs = ["alternate_buffers.cc"],
    hdrs = ["alternate_buffers.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        "//hlo/analysis:counters",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)
