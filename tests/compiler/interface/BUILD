load("//build_tools:lit.bzl", "lit_tests")

lit_tests(
    name = "interface",
    srcs = glob(["*.test"]),
    data = glob(["programs/**"]),
    tools = [
        "//tests/tools:exits",
        "//tools:graphcc",
    ],
)

exports_files(
    ["programs/check.h"],
    visibility = ["//tests:__subpackages__"],
)

filegroup(
    name = "recorder",
    srcs = glob(["programs/recorder/**"]),
    visibility = ["//tests:__subpackages__"],
)
