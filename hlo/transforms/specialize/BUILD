load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "specialize",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = [
            "known_values.h",
            "specialize_shapes.h",
        ],
    ),
    hdrs = [
        "known_values.h",
        "specialize_shapes.h",
    ],
    pch = "hlo",
    visibility = [
        "//compiler:__subpackages__",
        "//hlo/transforms:__pkg__",
        "//hlo/transforms/gradient:__pkg__",
    ],
    deps = [
        "//hlo/builder",
        "//hlo/evaluator:interpreter",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/literal:convert",
        "//hlo/transforms:called_computation",
        "@toolchain//:mlir",
    ],
)
