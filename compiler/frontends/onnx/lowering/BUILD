load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

# Knows neither Protobuf nor ONNX's library, whose headers are slow to compile.
graphcc_cc_library(
    name = "lowering",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    pch = "hlo",
    visibility = ["//compiler/frontends/onnx:__pkg__"],
    deps = [
        "//compiler/frontends/lowering",
        "//compiler/frontends/lowering:formulas",
        "//compiler/frontends/lowering/arrays",
        "//hlo/builder:broadcast",
        "//hlo/builder:contractions",
        "//hlo/builder:convolution",
        "//hlo/builder:edges",
        "//hlo/builder:float_vector",
        "//hlo/builder:image",
        "//hlo/builder:indexing",
        "//hlo/builder:normalization",
        "//hlo/builder:pooling",
        "//hlo/builder:reductions",
        "//hlo/builder:resize",
        "//hlo/builder:slices",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/transforms/expand/expr",
        "//hlo/transforms/expand/linalg",
        "//hlo/transforms/expand/math:complex_math",
        "@toolchain//:mlir",
    ],
)
