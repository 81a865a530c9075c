load("//build_tools:lit.bzl", "lit_tests")
load("//build_tools:python.bzl", "python_test")

lit_tests(
    name = "ops",
    srcs = glob(["*.mlir"]),
    tools = ["//tools:graphcc-opt"],
)

python_test(
    name = "values_test",
    srcs = [
        "values_test.py",
        "//tests/hlo/transforms/expand/algorithms:programs.py",
    ],
    tools = ["//tools:graphcc"],
)
