load("//build_tools:python.bzl", "python_test")

[
    python_test(
        name = name,
        srcs = [
            name + "_test.py",
            "harness.py",
        ],
        data = glob(["inputs/**"]),
        tools = ["//tools:graphcc"],
    )
    for name in [
        "graph_def",
        "saved_model",
    ]
]
