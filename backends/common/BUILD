load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "program",
    hdrs = [
        "profiled_step.h",
        "program.h",
    ],
    visibility = [
        "//backends:__subpackages__",
        "//compiler:__subpackages__",
    ],
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "weight_layout",
    srcs = ["weight_layout.cc"],
    hdrs = ["weight_layout.h"],
    pch = "hlo",
    visibility = [
        "//backends:__subpackages__",
        "//compiler:__subpackages__",
    ],
    deps = [
        "//backends/common/planning:assign_buffers",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "places",
    srcs = ["places.cc"],
    hdrs = ["places.h"],
    pch = "hlo",
    visibility = ["//backends:__subpackages__"],
    deps = [
        ":weight_layout",
        "//hlo/ir:plan",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)
