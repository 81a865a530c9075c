load("//build_tools:lit.bzl", "lit_tests")
load("//build_tools:python.bzl", "python_test")

exports_files(
    [
        "harness.py",
        "wire.py",
    ],
    visibility = [":__subpackages__"],
)

python_test(
    name = "binary_names",
    srcs = [
        "binary_names_test.py",
        "harness.py",
        "wire.py",
    ],
    tools = ["//tools:graphcc"],
)

lit_tests(
    name = "frontends",
    srcs = glob(["*.test"]),
    tools = [
        "//tests/tools:exits",
        "//tools:graphcc",
    ],
)

[
    python_test(
        name = name,
        srcs = [
            "harness.py",
            name + "_test.py",
        ],
        data = ["//tests/fuzz:samples"],
        tools = ["//tools:graphcc"],
    )
    for name in [
        "bad_graphs",
        "bytecode",
        "limits",
        "near_misses",
        "real_files",
    ]
]
