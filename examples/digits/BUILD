genrule(
    name = "model",
    # Under `tools`, Bazel would build graphcc a second time.
    srcs = [
        "digits.mlir",
        "//tools:graphcc",
    ],
    outs = [
        "digits.h",
        "digits.o",
    ],
    # With --target the object suits any processor, and so any machine that shares Bazel's cache.
    cmd = "$(location //tools:graphcc) compile $(location digits.mlir) -o $(location digits.o)" +
          " --target=$$(uname -m)-linux-gnu",
    tags = ["manual"],  # Leaves `run //examples/...` with one target.
)

cc_binary(
    name = "digits",
    srcs = [
        "main.c",
        ":model",
    ],
    includes = ["."],
    visibility = ["//tests/examples:__pkg__"],
)

# The installed tree has these, for a first program.
filegroup(
    name = "sources",
    srcs = [
        "digits.mlir",
        "main.c",
    ],
    tags = ["manual"],
    visibility = [
        "//build_tools/packaging:__pkg__",
        "//tests/docs:__pkg__",
    ],
)
