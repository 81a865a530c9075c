# The model is downloaded, so README.md builds this example by hand. Its test has a stand-in.
exports_files(
    ["main.c"],
    visibility = ["//tests/examples:__pkg__"],
)

exports_files(
    ["README.md"],
    visibility = ["//tests/docs:__pkg__"],
)
