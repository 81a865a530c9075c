load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "simplify",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = ["simplify.h"],
    ),
    hdrs = ["simplify.h"],
    pch = "hlo",
    visibility = ["//compiler:__pkg__"],
    deps = [
        "//hlo/analysis:reducers",
        "//hlo/builder",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)
