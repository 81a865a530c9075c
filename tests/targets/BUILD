load("//build_tools:lit.bzl", "lit_tests")
load("//build_tools:python.bzl", "python_test")

# One test for each family, so that a failure names it.
[
    python_test(
        name = family + "_test",
        srcs = [
            "models.py",
            "platforms.py",
            "results_test.py",
        ],
        args = [
            "-k",
            family,
        ],
        data = glob(["programs/*"]),
        tags = [
            "block-network",
            "system_tools",
        ],
        tools = [
            "//tools:graphcc",
            "@toolchain//:wasm-ld",
        ],
    )
    for family in [
        "aarch64",
        "cortex_m",
        "webassembly",
        "windows",
    ]
]

python_test(
    name = "symbols_test",
    srcs = [
        "models.py",
        "platforms.py",
        "symbols_test.py",
    ],
    tools = ["//tools:graphcc"],
)

lit_tests(
    name = "structure",
    srcs = glob(["*.test"]),
    data = glob(["programs/*"]),
    tools = [
        "//tests/tools:exits",
        "//tools:graphcc",
        "@toolchain//:ld64.lld",
        "@toolchain//:lld-link",
        "@toolchain//:wasm-ld",
    ],
)
