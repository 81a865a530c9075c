exports_files(
    [".clang-tidy"],
    visibility = ["//build_tools/lint:__pkg__"],
)

filegroup(
    name = "launchers",
    srcs = [
        "bazelw",
        "configure.py",
    ],
    visibility = ["//tests/build_tools:__pkg__"],
)

exports_files(
    ["pyproject.toml"],
    visibility = ["//build_tools/packaging:__pkg__"],
)

exports_files(
    ["README.md"],
    visibility = ["//tests/docs:__pkg__"],
)
