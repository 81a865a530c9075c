load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "target_machine",
    srcs = [
        "target_machine.cc",
        "target_table.cc",
        "target_table.h",
    ],
    hdrs = [
        "systems.h",
        "target_machine.h",
    ],
    visibility = [
        "//backends/cpu:__pkg__",
        "//compiler:__pkg__",
        "//tests/backends/common/llvm:__pkg__",
        "//tests/random_graphs:__pkg__",
        "//tools:__pkg__",
    ],
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "lowering",
    srcs = ["lowering.cc"],
    hdrs = ["lowering.h"],
    pch = "codegen",
    visibility = [
        "//backends/gpu:__pkg__",
        "//compiler:__pkg__",
    ],
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "partitions",
    srcs = ["partitions.cc"],
    hdrs = ["partitions.h"],
    visibility = ["//tests/backends/common/llvm:__pkg__"],
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "optimizer",
    srcs = ["optimizer.cc"],
    hdrs = ["optimizer.h"],
    visibility = [
        "//backends/gpu:__pkg__",
        "//compiler:__pkg__",
    ],
    deps = [
        ":partitions",
        ":target_machine",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "weights",
    srcs = ["weights.cc"],
    hdrs = ["weights.h"],
    pch = "mlir",
    visibility = [
        "//compiler:__pkg__",
        "//compiler/interface:__pkg__",
    ],
    deps = [
        "//backends/common:program",
        "//backends/common:weight_layout",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "machine_code",
    srcs = [
        "machine_code.cc",
        "stack_bound.cc",
    ],
    hdrs = [
        "machine_code.h",
        "stack_bound.h",
    ],
    visibility = [
        "//backends/gpu:__pkg__",
        "//compiler:__pkg__",
        "//compiler/tfcompile:__pkg__",
        "//tests/backends/common/llvm:__pkg__",
    ],
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "libraries",
    srcs = ["libraries.cc"],
    hdrs = ["libraries.h"],
    visibility = ["//compiler:__pkg__"],
    deps = [
        "@toolchain//:lld",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "loaded_object",
    srcs = ["loaded_object.cc"],
    hdrs = ["loaded_object.h"],
    visibility = [
        "//compiler/running:__pkg__",
        "//tests/random_graphs:__pkg__",
    ],
    deps = ["@toolchain//:mlir"],
)
