load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "gradient",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = [
            "differentiate.h",
            "markers.h",
        ],
    ),
    hdrs = [
        "differentiate.h",
        "markers.h",
    ],
    pch = "hlo",
    visibility = [
        "//compiler/gradients:__pkg__",
        "//tests/hlo/transforms/gradient:__pkg__",
    ],
    deps = [
        "//hlo/analysis:counters",
        "//hlo/analysis:reducers",
        "//hlo/builder",
        "//hlo/builder:gradient_markers",
        "//hlo/builder:reductions",
        "//hlo/evaluator:interpreter",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/transforms:inline_calls",
        "//hlo/transforms/expand/chlo",
        "//hlo/transforms/expand/expr",
        "//hlo/transforms/expand/linalg",
        "//hlo/transforms/expand/math:complex_math",
        "//hlo/transforms/expand/math:special_functions",
        "//hlo/transforms/expand/ops",
        "//hlo/transforms/expand/regions",
        "//hlo/transforms/simplify",
        "//hlo/transforms/specialize",
        "@toolchain//:mlir",
    ],
)
