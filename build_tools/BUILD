filegroup(
    name = "configure",
    srcs = glob(["configure/*.py"]) + ["//build_tools/toolchain:environments"],
    visibility = [
        "//benchmarks:__pkg__",
        "//tests/build_tools:__pkg__",
    ],
)
