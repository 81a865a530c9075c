load("//build_tools:lit.bzl", "lit_tests")

lit_tests(
    name = "examples",
    srcs = glob(["*.test"]),
    data = [
        "//examples/classifier:main.c",
        "//examples/word2vec:sources",
    ],
    tools = [
        "//examples/digits",
        "//tools:graphcc",
    ],
)
