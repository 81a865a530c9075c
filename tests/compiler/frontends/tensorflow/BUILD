load("//build_tools:python.bzl", "python_test")

exports_files(
    ["nodes.py"],
    visibility = ["//tests/compiler/custom_ops:__subpackages__"],
)

[
    python_test(
        name = name,
        srcs = [
            name + "_test.py",
            "harness.py",
            "nodes.py",
        ],
        data = glob(["inputs/**"]),
        tools = ["//tools:graphcc"],
    )
    for name in [
        "gradients",
        "graph_def",
        "saved_model",
    ]
]
