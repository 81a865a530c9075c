load("//build_tools:lit.bzl", "lit_tests")

lit_tests(
    name = "emitters",
    srcs = glob(["*.mlir"]),
    data = [
        "like_cpu.py",
        "//tests/hlo/transforms/expand/algorithms:cases",
    ],
    libraries = ["//tests/gpu_simulator:libcuda.so.1"],
    tools = ["//tools:graphcc"],
)
