load("//build_tools:python.bzl", "python_test")

# weights.jaxexport is that of the JAX frontend's tests.
python_test(
    name = "reproducible",
    srcs = ["reproducible_test.py"],
    data = glob(["models/*"]) + ["//tests/rules:models"],
    tools = [
        "//tools:graphcc",
        "@cuda//:ptxas",
    ],
)
