# An installed graphcc. defs.bzl has the rule that uses it.

load(":targets.bzl", "platform_settings")

package(default_visibility = ["//visibility:public"])

# The program, and the libraries that it finds beside its folder.
filegroup(
    name = "graphcc",
    srcs = ["bin/graphcc"],
    data = glob(["lib/**/*.so*"]),
)

platform_settings()
