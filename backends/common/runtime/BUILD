load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//backends:__subpackages__"])

exports_files(
    [
        "checks.h",
        "kernel_host.h",
        "model.cc",
    ],
    visibility = ["//backends:__subpackages__"],
)

graphcc_cc_library(
    name = "link",
    srcs = ["link.cc"],
    hdrs = ["link.h"],
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "kernel_host",
    hdrs = [
        "checks.h",
        "kernel_host.h",
    ],
    visibility = [
        "//backends:__subpackages__",
        "//compiler:__subpackages__",
    ],
    deps = ["//backends/common/abi"],
)
