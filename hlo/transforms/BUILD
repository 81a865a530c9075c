load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "fold_constants",
    srcs = ["fold_constants.cc"],
    hdrs = ["fold_constants.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        "//hlo/analysis:widening",
        "//hlo/evaluator:elementwise",
        "//hlo/evaluator:interpreter",
        "//hlo/ir",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "inline_calls",
    srcs = ["inline_calls.cc"],
    hdrs = ["inline_calls.h"],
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

graphcc_cc_library(
    name = "expand_windows",
    srcs = ["expand_windows.cc"],
    hdrs = ["expand_windows.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        "//hlo/analysis:reducers",
        "//hlo/builder",
        "//hlo/ir",
        "//hlo/ir:plan",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "widen_accumulators",
    srcs = ["widen_accumulators.cc"],
    hdrs = ["widen_accumulators.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        "//hlo/builder",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "called_computation",
    srcs = ["called_computation.cc"],
    hdrs = ["called_computation.h"],
    pch = "hlo",
    visibility = [
        "//compiler/custom_ops:__pkg__",
        "//hlo/transforms:__subpackages__",
    ],
    deps = [
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "custom_call_targets",
    srcs = ["custom_call_targets.cc"],
    hdrs = ["custom_call_targets.h"],
    pch = "mlir",
    visibility = ["//compiler:__subpackages__"],
    deps = [
        "//hlo/transforms/expand/linalg",
        "//hlo/transforms/expand/ops",
        "//hlo/transforms/expand/rng",
        "//hlo/transforms/specialize",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "scan_in_place",
    srcs = ["scan_in_place.cc"],
    hdrs = ["scan_in_place.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        "//hlo/analysis:counters",
        "//hlo/builder",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "unfold_gathers",
    srcs = ["unfold_gathers.cc"],
    hdrs = ["unfold_gathers.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        "//hlo/builder",
        "//hlo/ir",
        "//hlo/ir:plan",
        "//hlo/literal",
        "//hlo/literal:convert",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "fold_scales",
    srcs = ["fold_scales.cc"],
    hdrs = ["fold_scales.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        "//hlo/builder",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/literal:convert",
        "//hlo/literal:rearrange",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "reduce_strength",
    srcs = ["reduce_strength.cc"],
    hdrs = ["reduce_strength.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        "//hlo/builder",
        "//hlo/ir",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)
