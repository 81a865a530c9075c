load("//build_tools:python.bzl", "python_test")

[
    python_test(
        name = test.removesuffix("_test.py"),
        srcs = [
            test,
            "harness.py",
            "//tests/compiler/frontends/tensorflow:nodes.py",
        ],
        data = [
            "kernels.c",
            "ops.pbtxt",
        ] + glob(["fixtures/*"]),
        tools = ["//tools:graphcc"],
    )
    for test in glob(["*_test.py"])
]
