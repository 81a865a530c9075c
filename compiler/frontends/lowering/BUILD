load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "lowering",
    srcs = glob(
        ["*.cc"],
        exclude = ["formulas.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = [
            "activations.h",
            "differentiable.h",
            "formulas.h",
        ],
    ),
    pch = "hlo",
    visibility = ["//compiler/frontends:__subpackages__"],
    deps = [
        "//compiler/frontends:limits",
        "//compiler/frontends:model",
        "//hlo/builder",
        "//hlo/builder:gradient_markers",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/literal:convert",
        "//hlo/transforms/specialize",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "formulas",
    srcs = ["formulas.cc"],
    hdrs = [
        "activations.h",
        "differentiable.h",
        "formulas.h",
    ],
    pch = "hlo",
    visibility = ["//compiler/frontends:__subpackages__"],
    deps = [
        ":lowering",
        "//hlo/builder:broadcast",
        "//hlo/builder:reductions",
        "//hlo/ir",
        "//hlo/transforms/expand/expr",
        "//hlo/transforms/expand/math:complex_math",
        "@toolchain//:mlir",
    ],
)
