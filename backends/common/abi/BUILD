load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = [
    "//backends:__subpackages__",
    "//compiler:__subpackages__",
    "//tests:__subpackages__",
])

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
)
