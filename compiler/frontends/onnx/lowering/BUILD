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
        "//hlo/builder",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/literal:convert",
        "@toolchain//:mlir",
    ],
)
