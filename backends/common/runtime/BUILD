load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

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
    visibility = [
        "//backends/cpu/runtime:__pkg__",
        "//backends/gpu/runtime:__pkg__",
    ],
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "kernel_host",
    hdrs = [
        "checks.h",
        "kernel_host.h",
    ],
    visibility = [
        "//backends/common/runtime/weights:__pkg__",
        "//backends/gpu/runtime:__pkg__",
        "//compiler/custom_ops:__pkg__",
    ],
    deps = ["//backends/common/abi"],
)
