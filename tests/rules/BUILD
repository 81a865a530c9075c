load("//build_tools:python.bzl", "python_test")

[
    python_test(
        name = name,
        srcs = [
            name + "_test.py",
            "harness.py",
            "nested_bazel.py",
        ],
        data = glob(["project/**"]) + [
            "//build_tools/packaging:tarball",
            "//examples:projects",
        ],
        tags = ["system_tools"],
        tools = ["@cuda//:ptxas"],
    )
    for name in [
        "bazel",
        "cmake",
    ]
]

# `counter` is the SavedModel that the TensorFlow frontend's make_inputs.py writes.
filegroup(
    name = "models",
    srcs = glob(["project/models/**"]),
    visibility = ["//tests/compiler/reproducible:__pkg__"],
)
