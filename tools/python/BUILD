# The wheel's Python package. See docs/python.md.
filegroup(
    name = "package",
    srcs = glob(["graphcc/*.py"]) + ["graphcc/py.typed"],
    visibility = [
        "//benchmarks:__pkg__",
        "//build_tools/packaging:__pkg__",
        "//tests/tools/python:__pkg__",
    ],
)
