load("//build_tools:python.bzl", "python_test")

[
    python_test(
        name = name,
        srcs = [
            name + ".py",
            "support.py",
        ],
        data = [
            "//tests/compiler/interface:recorder",
            "//tools/python:package",
        ],
        tools = ["//tools:graphcc"],
    )
    for name in [
        "call_test",
        "compile_test",
        "load_test",
    ]
]

# jax_test.py needs JAX, so it is run by hand. See docs/internals/testing.md.
