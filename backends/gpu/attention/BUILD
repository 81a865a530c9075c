load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "attention",
    srcs = [
        "attention.cc",
        "pattern.cc",
        "tiling.cc",
    ],
    hdrs = [
        "attention.h",
        "tiling.h",
    ],
    pch = "hlo",
    deps = [
        "//backends/common/elementwise",
        "//backends/common/planning:dot_operand",
        "//backends/gpu:target",
        "//hlo/analysis:index",
        "//hlo/analysis:index_maps",
        "//hlo/ir",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "fuse_attention",
    srcs = ["fuse_attention.cc"],
    hdrs = ["fuse_attention.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        ":attention",
        "//backends/common/elementwise",
        "//backends/gpu:fusion_limits",
        "//hlo/analysis:index_maps",
        "//hlo/builder:sum_products",
        "//hlo/ir:plan",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "attention_emitter",
    srcs = [
        "attention_emitter.cc",
        "products.cc",
        "products.h",
        "tile_copy.cc",
        "tile_copy.h",
    ],
    hdrs = ["attention_emitter.h"],
    pch = "codegen",
    visibility = ["//backends/gpu/emitters:__pkg__"],
    deps = [
        ":attention",
        "//backends/gpu/emitters:kernel",
        "//backends/gpu/matrix:tensor_core",
        "//hlo/analysis:index_maps",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)
