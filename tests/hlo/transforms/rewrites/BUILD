load("//build_tools:python.bzl", "python_test")

package(default_visibility = ["//visibility:private"])

[
    python_test(
        name = test.removesuffix(".py"),
        srcs = [
            test,
            "graph.py",
            "//tests/hlo/transforms/expand/algorithms:programs.py",
        ],
        tools = [
            "//tools:graphcc",
            "//tools:graphcc-opt",
        ],
    )
    for test in glob(["*_test.py"])
]
