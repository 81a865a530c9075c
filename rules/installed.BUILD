# An installed graphcc. defs.bzl has the rule that uses it.

load(":targets.bzl", "platform_settings")

package(default_visibility = ["//visibility:public"])

# The program, and the libraries that it finds beside its folder.
filegroup(
    name = "graphcc",
    srcs = ["bin/graphcc"],
    data = glob(["lib/**/*.so*"]),
)

# All that the classes from `graphcc tfcompile` depend on.
cc_library(
    name = "tfcompile_headers",
    hdrs = glob(["share/graphcc/tensorflow_aot/include/**"]),
    includes = ["share/graphcc/tensorflow_aot/include"],
)

platform_settings()
