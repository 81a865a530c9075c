# Pages that a test holds the code to.
exports_files(
    [
        "numerics.md",
        "ops.md",
    ],
    visibility = ["//tests:__subpackages__"],
)

filegroup(
    name = "pages",
    srcs = glob([
        "**/*.md",
        "**/*.svg",
    ]),
    visibility = ["//tests/docs:__pkg__"],
)
