# This is a project of its own, which build.sh builds. Its test does the same.
filegroup(
    name = "sources",
    srcs = [
        "build.sh",
        "corpus.h",
        "main.cc",
        "make_corpus.py",
        "ops.pbtxt",
        "skipgram.cc",
        "step.mlir",
    ],
    tags = ["manual"],
    visibility = [
        "//tests/build_tools/packaging:__pkg__",
        "//tests/examples:__pkg__",
    ],
)

exports_files(
    ["README.md"],
    visibility = ["//tests/docs:__pkg__"],
)
