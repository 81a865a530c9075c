load("//build_tools:lit.bzl", "lit_tests")

exports_files(
    ["exits"],
    visibility = ["//tests:__subpackages__"],
)

lit_tests(
    name = "tools",
    srcs = glob(["*.test"]),
    data = ["//tests/compiler/interface:recorder"],
    tools = [
        "exits",
        "//tools:graphcc",
        "//tools:graphcc-opt",
    ],
)
