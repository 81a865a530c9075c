load("@cuda//:architectures.bzl", "ARCHITECTURES")
load("//build_tools:python.bzl", "python_test")

[
    python_test(
        name = file.removesuffix(".mlir"),
        srcs = ["assemble.py"],
        args = ["tests/backends/gpu/assembly/" + file] + ARCHITECTURES,
        data = [file],
        tools = [
            "//tools:graphcc",
            "@cuda//:ptxas",
        ],
    )
    for file in glob(["*.mlir"])
]

test_suite(name = "assembly")
