load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "features",
    hdrs = ["arithmetic_features.h"],
    visibility = ["//backends:__subpackages__"],
)

graphcc_cc_library(
    name = "elementwise",
    srcs = [
        "conversion.cc",
        "conversion.h",
        "elementwise_emitter.cc",
        "integer_ops.cc",
        "integer_ops.h",
        "narrow_float.cc",
        "narrow_float.h",
        "ordering.cc",
        "ordering.h",
    ],
    hdrs = ["elementwise_emitter.h"],
    pch = "codegen",
    visibility = ["//backends:__subpackages__"],
    deps = [
        ":features",
        "//backends/common/math",
        "//hlo/ir",
        "@toolchain//:abseil",
        "@toolchain//:mlir",
    ],
)
