load("//build_tools:lit.bzl", "lit_tests")
load("//build_tools:python.bzl", "python_test")

[
    lit_tests(
        name = archive,
        srcs = [archive + ".test"],
        data = glob(["programs/*"]) + [
            "//build_tools/packaging:" + archive,
            "//build_tools/packaging:pip_backend",
            "//examples/word2vec:sources",
            "//tensorflow_aot:files",
        ],
    )
    for archive in [
        "tarball",
        "wheel",
    ]
]

python_test(
    name = "archives_test",
    srcs = ["archives_test.py"],
    data = ["//build_tools/packaging:scripts"],
)
