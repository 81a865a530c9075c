load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "generator",
    testonly = True,
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = ["generate.h"],
    ),
    hdrs = ["generate.h"],
    pch = "hlo",
    visibility = ["//tests/random_graphs:__pkg__"],
    deps = [
        "//compiler/frontends:model",
        "//hlo/builder",
        "//hlo/builder:reductions",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/literal:convert",
        "//tests/random_graphs:graph",
        "@toolchain//:mlir",
    ],
)
