load("@cuda//:architectures.bzl", "ARCHITECTURES")
load("//build_tools:python.bzl", "python_test")

python_test(
    name = "assembly",
    srcs = ["assemble.py"],
    args = ["tests/backends/gpu/assembly/kernels.mlir"] + ARCHITECTURES,
    data = ["kernels.mlir"],
    tools = [
        "//tools:graphcc",
        "@cuda//:ptxas",
    ],
)
