load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "complex_math",
    srcs = ["complex_math.cc"],
    hdrs = [
        "complex_math.h",
        "primitives.h",
    ],
    pch = "hlo",
    visibility = [
        "//compiler/frontends:__subpackages__",
        "//hlo/transforms:__subpackages__",
    ],
    deps = [
        "//hlo/transforms/expand/expr",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "special_functions",
    srcs = [
        "coefficients.h",
        "inverse_functions.cc",
        "special_functions.cc",
    ],
    hdrs = [
        "inverse_functions.h",
        "special_functions.h",
    ],
    pch = "hlo",
    visibility = [
        "//hlo/transforms/expand/chlo:__pkg__",
        "//hlo/transforms/gradient:__pkg__",
    ],
    deps = [
        ":complex_math",
        "//hlo/transforms/expand/expr",
        "@toolchain//:mlir",
    ],
)
