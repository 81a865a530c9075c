load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "scalar_functions",
    srcs = ["scalar_functions.cc"],
    hdrs = ["scalar_functions.h"],
    pch = "hlo",
    deps = [
        "//hlo/builder",
        "//hlo/evaluator:elementwise",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "loop_plan",
    srcs = ["loop_plan.cc"],
    hdrs = ["loop_plan.h"],
    pch = "hlo",
    deps = [
        "//hlo/analysis:counters",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "outline",
    srcs = [
        "outline.cc",
        "size_estimator.cc",
        "size_estimator.h",
        "unroll_plan.cc",
    ],
    hdrs = [
        "outline.h",
        "unroll_plan.h",
    ],
    pch = "hlo",
    visibility = [
        "//backends:__subpackages__",
        "//compiler:__pkg__",
    ],
    deps = [
        ":loop_plan",
        ":scalar_functions",
        "//backends/common/elementwise",
        "//backends/common/planning:fusion_body",
        "//hlo/analysis:counters",
        "//hlo/analysis:index_maps",
        "//hlo/ir",
        "//hlo/ir:plan",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "scalar_graph",
    srcs = [
        "identities.cc",
        "identities.h",
        "scalar_graph.cc",
    ],
    hdrs = [
        "scalar_graph.h",
        "scoped_map.h",
    ],
    pch = "hlo",
    deps = [
        ":scalar_functions",
        "//hlo/analysis:index",
        "//hlo/ir",
        "//hlo/literal:convert",
        "//hlo/literal:rearrange",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "unroller",
    srcs = [
        "unroller.cc",
        "unroller_indexing.cc",
        "unroller_reductions.cc",
    ],
    hdrs = ["unroller.h"],
    pch = "hlo",
    deps = [
        ":loop_plan",
        ":scalar_graph",
        "//hlo/analysis:index_maps",
        "//hlo/ir:plan",
        "//hlo/literal",
        "//hlo/literal:convert",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "packing",
    srcs = ["packing.cc"],
    hdrs = ["packing.h"],
    pch = "hlo",
    deps = [
        ":scalar_graph",
        "//backends/common/elementwise",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "emit_unrolled",
    srcs = ["emit_unrolled.cc"],
    hdrs = ["emit_unrolled.h"],
    pch = "codegen",
    visibility = ["//backends:__subpackages__"],
    deps = [
        ":packing",
        ":unroller",
        "//backends/common/elementwise",
        "//backends/common/elementwise:features",
        "//backends/common/kernel",
        "//backends/common/math",
        "//hlo/ir:plan",
        "@toolchain//:mlir",
    ],
)
