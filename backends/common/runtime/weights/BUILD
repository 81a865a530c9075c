load("//backends/common/runtime:bitcode.bzl", "ALL_ABIS", "runtime_bitcode")
load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//compiler:__subpackages__"])

# Only an object whose weights are in a file gets this code.
runtime_bitcode(
    name = "bitcode",
    srcs = [
        "mapping_none.cc",
        "mapping_posix.cc",
        "mapping_windows.cc",
        "weights.cc",
    ],
    hdrs = [
        "checksum.h",
        "header.h",
        "mapping.h",
    ],
    abis = ALL_ABIS,
)

graphcc_cc_library(
    name = "link",
    srcs = ["link.cc"] + [abi + ".inc" for abi in ALL_ABIS],
    hdrs = ["link.h"],
    pch = "mlir",
    deps = [
        "//backends/common/runtime:link",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "header",
    hdrs = [
        "checksum.h",
        "header.h",
    ],
    deps = ["//backends/common/runtime:kernel_host"],
)
