load("//build_tools:lit.bzl", "lit_tests")

exports_files(
    ["exits"],
    visibility = ["//tests:__subpackages__"],
)

lit_tests(
    name = "tools",
    srcs = glob(["*.test"]),
    tools = [
        "exits",
        "//tools:graphcc",
        "//tools:graphcc-opt",
    ],
)
