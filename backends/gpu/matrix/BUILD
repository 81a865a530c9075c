load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "tensor_core",
    srcs = [
        "shared_tile.cc",
        "tensor_core.cc",
    ],
    hdrs = [
        "shared_tile.h",
        "tensor_core.h",
    ],
    pch = "codegen",
    visibility = ["//backends/gpu/attention:__pkg__"],
    deps = [
        "//backends/common/kernel",
        "//backends/gpu:target",
        "//backends/gpu/emitters:kernel",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "tiling",
    srcs = ["tiling.cc"],
    hdrs = ["tiling.h"],
    deps = [
        "//backends/gpu:target",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "lower_dots",
    srcs = ["lower_dots.cc"],
    hdrs = ["lower_dots.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        ":tiling",
        "//backends/common/planning:dot_operand",
        "//backends/gpu:target",
        "//hlo/analysis:index_maps",
        "//hlo/analysis:widening",
        "//hlo/builder",
        "//hlo/builder:sum_products",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "operand_reader",
    srcs = ["operand_reader.cc"],
    hdrs = ["operand_reader.h"],
    pch = "codegen",
    deps = [
        ":tensor_core",
        ":tiling",
        "//backends/gpu/emitters:kernel",
        "//hlo/analysis:index_maps",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "matrix_emitter",
    srcs = [
        "fma_multiplier.cc",
        "matrix_emitter.cc",
        "multiplier.h",
        "tensor_core_multiplier.cc",
    ],
    hdrs = ["matrix_emitter.h"],
    pch = "codegen",
    visibility = ["//backends/gpu/emitters:__pkg__"],
    deps = [
        ":lower_dots",
        ":operand_reader",
        "//backends/common/planning:matrix_sizes",
        "//backends/gpu/emitters:kernel",
        "//hlo/analysis:index_maps",
        "@toolchain//:mlir",
    ],
)
