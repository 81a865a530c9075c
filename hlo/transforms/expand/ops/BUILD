load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "ops",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = ["expand_ops.h"],
    ),
    hdrs = ["expand_ops.h"],
    pch = "hlo",
    visibility = [
        "//compiler:__pkg__",
        "//hlo/transforms:__pkg__",
        "//hlo/transforms/gradient:__pkg__",
    ],
    deps = [
        "//hlo/builder",
        "//hlo/ir",
        "//hlo/transforms:called_computation",
        "@toolchain//:mlir",
    ],
)
