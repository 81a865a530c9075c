# The wheel and the tarball. See docs/install.md.

load(":archive.bzl", "archive")
load(":version.bzl", "VERSION")

package(default_visibility = ["//tests/build_tools/packaging:__pkg__"])

# That of the toolchain's sysroot.
GLIBC = (2, 28)

TREE = {
    ":licenses": "build_tools/packaging/:share/graphcc/",
    "//rules:bazel": "rules/bazel/:",
    "//rules:cmake": "rules/cmake/:lib/cmake/graphcc/",
    "//tensorflow_aot:files": ":share/graphcc/",
    "//examples/digits:sources": ":share/graphcc/",
}

archive(
    name = "wheel",
    out = "graphcc-%s-py3-none-manylinux_%d_%d_x86_64.whl" % ((VERSION,) + GLIBC),
    contents = TREE | {"//tools/python:package": "tools/python/graphcc/:"},
    glibc = GLIBC,
)

archive(
    name = "tarball",
    out = "graphcc-%s-linux-x86_64.tar.gz" % VERSION,
    contents = TREE,
    glibc = GLIBC,
    visibility = [
        "//tests/build_tools/packaging:__pkg__",
        "//tests/rules:__pkg__",
    ],
)

# Those of the libraries that the archives hold, and of LLVM and CLI11, which are in the program.
filegroup(
    name = "licenses",
    srcs = glob(["licenses/*"]),
    visibility = ["//visibility:private"],
)

filegroup(
    name = "scripts",
    srcs = glob(["*.py"]),
)

# What pip reads of a checkout.
filegroup(
    name = "pip_backend",
    srcs = [
        "backend.py",
        "//:pyproject.toml",
    ],
)
