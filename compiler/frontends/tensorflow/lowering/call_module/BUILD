load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "call_module",
    srcs = ["call_module.cc"],
    hdrs = ["families.h"],
    pch = "hlo",
    visibility = ["//compiler/frontends/tensorflow/lowering:__pkg__"],
    deps = [
        "//compiler/frontends:main_function",
        "//compiler/frontends/stablehlo",
        "//compiler/frontends/tensorflow/lowering",
        "//compiler/frontends/vhlo",
        "//hlo/transforms:inline_calls",
        "//hlo/transforms/specialize",
        "@toolchain//:mlir",
    ],
)
