load("//build_tools:lit.bzl", "lit_tests")
load("//build_tools:python.bzl", "python_test")

package(default_visibility = ["//visibility:private"])

exports_files(
    ["programs.py"],
    visibility = ["//tests/hlo/transforms:__subpackages__"],
)

filegroup(
    name = "cases",
    srcs = [
        "fft_test.py",
        "programs.py",
        "sort_test.py",
    ],
    visibility = ["//tests/backends/gpu:__subpackages__"],
)

lit_tests(
    name = "lit",
    srcs = glob(["*.mlir"]),
    tools = ["//tools:graphcc-opt"],
)

[
    python_test(
        name = name,
        srcs = [
            name + ".py",
            "programs.py",
        ],
        tools = [
            "//tools:graphcc",
            "//tools:graphcc-opt",
        ],
    )
    for name in [
        "fft_test",
        "linalg_test",
        "rng_test",
        "scatter_test",
        "sort_test",
    ]
]
