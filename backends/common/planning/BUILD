load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "fuse",
    srcs = [
        "demands.cc",
        "demands.h",
        "fuse.cc",
        "fusible_ops.cc",
        "fusible_ops.h",
        "fusion_plan.cc",
    ],
    hdrs = [
        "fuse.h",
        "fusion_plan.h",
    ],
    pch = "hlo",
    visibility = [
        "//backends/cpu:__pkg__",
        "//backends/gpu:__pkg__",
        "//compiler:__pkg__",
    ],
    deps = [
        ":fusion_body",
        ":matrix_sizes",
        ":views",
        "//backends/common/elementwise",
        "//hlo/analysis:index_maps",
        "//hlo/analysis:kernel_calls",
        "//hlo/analysis:unsupported_ops",
        "//hlo/analysis:widening",
        "//hlo/ir",
        "//hlo/ir:plan",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "group_rows",
    srcs = [
        "group_rows.cc",
        "row_analysis.cc",
        "row_analysis.h",
        "row_plan.cc",
        "row_plan.h",
    ],
    hdrs = ["group_rows.h"],
    pch = "hlo",
    visibility = [
        "//backends/cpu:__pkg__",
        "//backends/gpu:__pkg__",
        "//compiler:__pkg__",
    ],
    deps = [
        ":fusion_body",
        ":matrix_sizes",
        ":views",
        "//hlo/analysis:index_maps",
        "//hlo/ir",
        "//hlo/ir:plan",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "fusion_body",
    hdrs = ["fusion_body.h"],
    visibility = ["//backends/common/unrolled:__pkg__"],
    deps = [
        "//hlo/ir:plan",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "matrix_sizes",
    hdrs = ["matrix_sizes.h"],
    visibility = ["//backends/gpu/matrix:__pkg__"],
    deps = [
        "//hlo/ir",
        "//hlo/ir:plan",
        "//hlo/literal",
    ],
)

graphcc_cc_library(
    name = "views",
    srcs = ["views.cc"],
    hdrs = ["views.h"],
    pch = "hlo",
    deps = [
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "schedule",
    srcs = ["schedule.cc"],
    hdrs = ["schedule.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        "//hlo/ir:plan",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "arena",
    srcs = [
        "arena.cc",
        "occupancy.cc",
        "occupancy.h",
    ],
    hdrs = [
        "arena.h",
        "live_range.h",
    ],
    pch = "mlir",
    visibility = [
        "//backends/common:__pkg__",
        "//tests/backends/common/planning:__pkg__",
    ],
    deps = [
        "//backends/common:program",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "assign_buffers",
    srcs = [
        "assign_buffers.cc",
        "buffer_sharing.cc",
        "buffer_sharing.h",
        "liveness.cc",
    ],
    hdrs = [
        "assign_buffers.h",
        "liveness.h",
    ],
    pch = "hlo",
    visibility = [
        "//compiler:__pkg__",
        "//compiler/report:__pkg__",
    ],
    deps = [
        ":arena",
        "//hlo/analysis:index_maps",
        "//hlo/ir:plan",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "row_temporaries",
    srcs = ["row_temporaries.cc"],
    hdrs = ["row_temporaries.h"],
    pch = "hlo",
    visibility = ["//backends:__subpackages__"],
    deps = [
        ":arena",
        "//hlo/ir:plan",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "dot_operand",
    srcs = ["dot_operand.cc"],
    hdrs = ["dot_operand.h"],
    pch = "hlo",
    visibility = ["//backends:__subpackages__"],
    deps = [
        "//hlo/builder",
        "//hlo/ir",
        "//hlo/ir:plan",
        "@toolchain//:mlir",
    ],
)
