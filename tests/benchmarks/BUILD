load("//build_tools:python.bzl", "python_test")

python_test(
    name = "gpu_bundle_test",
    srcs = ["gpu_bundle_test.py"],
    data = ["//benchmarks:gpu"],
    libraries = ["//tests/gpu_simulator:libcuda.so.1"],
    tools = ["//tools:graphcc"],
)

python_test(
    name = "scale_test",
    srcs = ["scale_test.py"],
    data = ["//benchmarks:scale_graphs.py"],
    tools = ["//tools:graphcc"],
)
