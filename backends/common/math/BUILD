load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "math",
    srcs = [
        "angle_reduction.cc",
        "angle_reduction.h",
        "coefficients.h",
        "double_word.cc",
        "error_function.cc",
        "exponential.cc",
        "lane_control.cc",
        "lanes.cc",
        "logarithm.cc",
        "power.cc",
        "rounding.cc",
        "square_root.cc",
        "trigonometry.cc",
    ],
    hdrs = [
        "double_word.h",
        "float_format.h",
        "functions.h",
        "lane_control.h",
        "lanes.h",
    ],
    pch = "codegen",
    visibility = ["//backends:__subpackages__"],
    deps = [
        "//backends/common/elementwise:features",
        "@toolchain//:abseil",
        "@toolchain//:mlir",
    ],
)
