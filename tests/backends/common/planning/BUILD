load("//build_tools:cc.bzl", "graphcc_cc_test")
load("//build_tools:lit.bzl", "lit_tests")

lit_tests(
    name = "planning",
    srcs = glob([
        "*.mlir",
        "*.py",
    ]),
    tools = ["//tools:graphcc-opt"],
)

graphcc_cc_test(
    name = "arena_test",
    srcs = ["arena_test.cc"],
    deps = [
        "//backends/common/planning:arena",
        "@toolchain//:gtest",
    ],
)
