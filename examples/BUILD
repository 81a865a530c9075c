# These are projects of their own, which use an installed graphcc. .bazelignore hides them from glob.
filegroup(
    name = "projects",
    srcs = [
        "bazel/BUILD.bazel",
        "bazel/MODULE.bazel",
        "bazel/WORKSPACE",
        "bazel/digits.mlir",
        "bazel/main.c",
        "cmake/CMakeLists.txt",
    ],
    tags = ["manual"],
    visibility = [
        "//tests/docs:__pkg__",
        "//tests/rules:__pkg__",
    ],
)
