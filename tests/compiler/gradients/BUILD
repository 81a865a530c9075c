load("//build_tools:lit.bzl", "lit_tests")
load("//build_tools:python.bzl", "python_test")

lit_tests(
    name = "gradients",
    srcs = glob(["*.test"]),
    data = ["//tests/compiler/interface:recorder"],
    tools = [
        "//tests/tools:exits",
        "//tools:graphcc",
    ],
)

python_test(
    name = "onnx_layers_test",
    srcs = [
        "onnx_layers_test.py",
        "//tests/compiler/frontends/onnx:harness.py",
    ],
    tools = ["//tools:graphcc"],
)
