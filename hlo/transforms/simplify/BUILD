load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "simplify",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = [
            "dead_values.h",
            "simplify.h",
        ],
    ),
    hdrs = [
        "dead_values.h",
        "simplify.h",
    ],
    pch = "hlo",
    visibility = [
        "//compiler:__pkg__",
        "//hlo/transforms/gradient:__pkg__",
    ],
    deps = [
        "//hlo/analysis:reducers",
        "//hlo/builder",
        "//hlo/ir",
        "//hlo/transforms/expand/math:complex_math",
        "//hlo/transforms/expand/regions:scalar_regions",
        "@toolchain//:mlir",
    ],
)
