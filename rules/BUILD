# The files that let other projects' builds use an installed graphcc. See docs/build-rules.md.

package(default_visibility = ["//build_tools/packaging:__pkg__"])

# Installed in lib/cmake/graphcc.
filegroup(
    name = "cmake",
    srcs = glob(["cmake/*"]),
)

# Installed at the root, which they make a Bazel repository.
filegroup(
    name = "bazel",
    srcs = glob(["bazel/*"]) + ["bazel/BUILD.bazel"],
)

# Under its real name, this file would start a package here.
genrule(
    name = "installed_build_file",
    srcs = ["installed.BUILD"],
    outs = ["bazel/BUILD.bazel"],
    cmd = "cp $< $@",
    visibility = ["//visibility:private"],
)
