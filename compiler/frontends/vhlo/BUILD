load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "vhlo",
    srcs = [
        "encoding.cc",
        "encoding.h",
        "op_attributes.cc",
        "op_attributes.h",
        "ops.cc",
        "ops.h",
        "reader.cc",
        "tensors.cc",
        "tensors.h",
    ],
    hdrs = ["reader.h"],
    pch = "hlo",
    visibility = ["//compiler/frontends:__subpackages__"],
    deps = [
        ":rehearsal",
        "//compiler/frontends:model_file",
        "//compiler/frontends/sharding",
        "//compiler/frontends/stablehlo",
        "//hlo/ir",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "rehearsal",
    srcs = ["rehearsal.cc"],
    hdrs = ["rehearsal.h"],
    visibility = ["//tests/compiler/frontends:__pkg__"],
    deps = ["@toolchain//:mlir"],
)
