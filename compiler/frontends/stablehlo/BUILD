load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "stablehlo",
    srcs = [
        "check_types.cc",
        "check_types.h",
        "reader.cc",
        "scan.cc",
        "scan.h",
    ],
    hdrs = ["reader.h"],
    pch = "hlo",
    visibility = ["//compiler/frontends:__subpackages__"],
    deps = [
        ":text_limits",
        "//compiler/frontends:limits",
        "//compiler/frontends:model",
        "//compiler/frontends:model_file",
        "//compiler/frontends:port_attributes",
        "//compiler/frontends:text",
        "//compiler/frontends/sharding",
        "//hlo/analysis:unsupported_ops",
        "//hlo/ir",
        "//hlo/transforms:custom_call_targets",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "text_limits",
    srcs = ["text_limits.cc"],
    hdrs = ["text_limits.h"],
    pch = "hlo",
    visibility = [
        "//compiler/frontends/vhlo:__pkg__",
        "//compiler/frontends/xla:__pkg__",
    ],
    deps = ["@toolchain//:mlir"],
)
