load("//build_tools:lit.bzl", "lit_tests")

lit_tests(
    name = "planning",
    srcs = glob([
        "*.mlir",
        "*.py",
    ]),
    tools = ["//tools:graphcc-opt"],
)
