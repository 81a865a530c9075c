load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "index",
    srcs = ["index.cc"],
    hdrs = ["index.h"],
    pch = "mlir",
    visibility = [
        "//backends:__subpackages__",
        "//tests/hlo/analysis:__pkg__",
    ],
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "index_maps",
    srcs = [
        "accesses.cc",
        "index_maps.cc",
    ],
    hdrs = [
        "accesses.h",
        "index_maps.h",
    ],
    pch = "hlo",
    visibility = ["//backends:__subpackages__"],
    deps = [
        ":index",
        "//hlo/ir:plan",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "unsupported_ops",
    srcs = ["unsupported_ops.cc"],
    hdrs = ["unsupported_ops.h"],
    pch = "hlo",
    visibility = [
        "//backends/common/planning:__pkg__",
        "//compiler:__subpackages__",
        "//hlo/transforms/split_complex:__pkg__",
    ],
    deps = [
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "reducers",
    srcs = ["reducers.cc"],
    hdrs = ["reducers.h"],
    pch = "hlo",
    visibility = ["//hlo/transforms:__subpackages__"],
    deps = [
        "//hlo/ir",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "counters",
    srcs = ["counters.cc"],
    hdrs = ["counters.h"],
    pch = "hlo",
    visibility = [
        "//backends:__subpackages__",
        "//hlo/transforms:__subpackages__",
    ],
    deps = [
        "//hlo/ir",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "widening",
    hdrs = ["widening.h"],
    visibility = [
        "//backends/common/planning:__pkg__",
        "//backends/gpu/matrix:__pkg__",
        "//hlo/transforms:__pkg__",
    ],
    deps = [
        "//hlo/ir",
        "//hlo/literal",
    ],
)

graphcc_cc_library(
    name = "kernel_calls",
    srcs = ["kernel_calls.cc"],
    hdrs = ["kernel_calls.h"],
    pch = "hlo",
    visibility = [
        "//backends:__subpackages__",
        "//compiler:__subpackages__",
        "//hlo/transforms/split_complex:__pkg__",
    ],
    deps = [
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)
