load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

# The C types that objects share with their callers. Every generated header holds a copy.
exports_files(
    [
        "kernel.h",
        "types.h",
    ],
    visibility = [
        "//backends:__subpackages__",
        "//compiler:__subpackages__",
    ],
)

graphcc_cc_library(
    name = "abi",
    hdrs = [
        "kernel.h",
        "types.h",
    ],
    visibility = [
        "//backends/common/runtime:__pkg__",
        "//backends/gpu/runtime:__pkg__",
        "//compiler:__pkg__",
        "//compiler/running:__pkg__",
        "//tests/random_graphs:__pkg__",
    ],
)
