load("//build_tools:lit.bzl", "lit_tests")
load("//build_tools:python.bzl", "python_test")

lit_tests(
    name = "lit",
    srcs = glob(["*.mlir"]),
    tools = ["//tools:graphcc"],
)

[
    python_test(
        name = file.removesuffix(".py"),
        srcs = [file],
        data = ["//tests/hlo/transforms/expand/algorithms:cases"],
        libraries = ["//tests/gpu_simulator:libcuda.so.1"],
        tools = ["//tools:graphcc"],
    )
    for file in glob(["*_test.py"])
]
