load("//build_tools:lit.bzl", "lit_tests")

lit_tests(
    name = "runtime",
    srcs = glob(["*.test"]),
    data = glob(["programs/*"]) + [
        "//backends/cpu/runtime:sources",
        "//tests/compiler/interface:programs/check.h",
    ],
    tools = [
        "//tests/tools:exits",
        "//tools:graphcc",
    ],
)
