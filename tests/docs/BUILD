# run.py calls ./bazelw and needs the frameworks, so .ci/run runs it outside Bazel.

load("//build_tools:python.bzl", "python_test")

python_test(
    name = "follow_test",
    srcs = [
        "follow.py",
        "follow_test.py",
        "markdown.py",
    ],
)

python_test(
    name = "pages_test",
    srcs = [
        "markdown.py",
        "pages_test.py",
    ],
    # The pages, and whatever they link to.
    data = [
        "//:README.md",
        "//docs:pages",
        "//examples:projects",
        "//examples/classifier:README.md",
        "//examples/digits:sources",
        "//examples/word2vec:README.md",
        "//tensorflow_aot:files",
    ],
    tools = ["//tools:graphcc"],
)
