load("//build_tools:lit.bzl", "lit_tests")

lit_tests(
    name = "weights",
    srcs = glob(["*.test"]),
    data = glob(["programs/*"]) + [
        "//tests/compiler/interface:programs/check.h",
        "//tests/compiler/interface:recorder",
    ],
    libraries = ["//tests/gpu_simulator:libcuda.so.1"],
    tools = [
        "//tests/tools:exits",
        "//tools:graphcc",
    ],
)
