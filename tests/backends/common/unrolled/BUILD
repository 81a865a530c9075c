load("//build_tools:lit.bzl", "lit_tests")

lit_tests(
    name = "unrolled",
    srcs = glob([
        "*.mlir",
        "*.py",
    ]),
    tools = [
        "//tools:graphcc",
        "//tools:graphcc-opt",
    ],
)
