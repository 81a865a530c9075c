load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

# Every runtime has this code, but only an object whose weights are in a file keeps it.
exports_files(
    glob([
        "*.cc",
        "*.h",
    ]),
    visibility = ["//backends:__subpackages__"],
)

graphcc_cc_library(
    name = "header",
    hdrs = [
        "checksum.h",
        "header.h",
    ],
    visibility = [
        "//compiler:__pkg__",
        "//compiler/interface:__pkg__",
    ],
    deps = ["//backends/common/runtime:kernel_host"],
)

# The same code, compiled for the host.
graphcc_cc_library(
    name = "native",
    testonly = True,
    srcs = [
        "mapping.h",
        "mapping_posix.cc",
        "weights.cc",
    ],
    hdrs = [
        "checksum.h",
        "header.h",
    ],
    visibility = ["//tests/fuzz:__pkg__"],
    deps = ["//backends/common/runtime:kernel_host"],
)
