load("//build_tools:python.bzl", "python_test")

exports_files(
    ["harness.py"],
    visibility = ["//tests/compiler/gradients:__pkg__"],
)

[
    python_test(
        name = test.removesuffix("_test.py"),
        srcs = [
            test,
            "//tests/compiler/frontends:harness.py",
            "//tests/compiler/frontends:wire.py",
        ] + glob(
            ["*.py"],
            exclude = ["*_test.py"],
        ),
        tools = ["//tools:graphcc"],
    )
    for test in glob(["*_test.py"])
]
