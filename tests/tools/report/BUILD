load("//build_tools:python.bzl", "python_test")

python_test(
    name = "browser_test",
    srcs = ["browser_test.py"],
    data = [
        "interactions.js",
        "layers.mlir",
    ],
    tools = ["//tools:graphcc"],
)
