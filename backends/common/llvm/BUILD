load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = [
    "//backends/gpu:__pkg__",
    "//compiler:__subpackages__",
])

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
        "//compiler:__subpackages__",
        "//tests:__subpackages__",
        "//tools:__pkg__",
    ],
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "lowering",
    srcs = ["lowering.cc"],
    hdrs = ["lowering.h"],
    pch = "codegen",
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "partitions",
    srcs = ["partitions.cc"],
    hdrs = ["partitions.h"],
    visibility = ["//tests:__subpackages__"],
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "optimizer",
    srcs = ["optimizer.cc"],
    hdrs = ["optimizer.h"],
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
        "//compiler:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "libraries",
    srcs = ["libraries.cc"],
    hdrs = ["libraries.h"],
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
        "//compiler:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = ["@toolchain//:mlir"],
)
