load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "stablehlo",
    srcs = [
        "check_types.cc",
        "check_types.h",
        "reader.cc",
        "scan.cc",
        "scan.h",
        "text_limits.cc",
        "text_limits.h",
    ],
    hdrs = ["reader.h"],
    pch = "hlo",
    visibility = ["//compiler/frontends:__subpackages__"],
    deps = [
        "//compiler/frontends:limits",
        "//compiler/frontends:model",
        "//compiler/frontends:text",
        "//compiler/frontends/sharding",
        "//hlo/analysis:unsupported_ops",
        "//hlo/ir",
        "//hlo/transforms:custom_call_targets",
        "@toolchain//:mlir",
    ],
)
