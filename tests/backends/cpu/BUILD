load("//build_tools:lit.bzl", "lit_tests")

lit_tests(
    name = "cpu",
    srcs = glob(
        [
            "*.mlir",
            "*.py",
        ],
        exclude = ["harness.py"],
    ),
    data = ["harness.py"],
    tools = [
        "//tools:graphcc",
        "//tools:graphcc-opt",
    ],
)
