load("//build_tools:cc.bzl", "graphcc_cc_library")
load("//build_tools:embed.bzl", "embedded_bytes")

package(default_visibility = ["//visibility:private"])

embedded_bytes(
    name = "runtime",
    src = "runtime.py",
)

graphcc_cc_library(
    name = "python",
    srcs = [
        "runtime.inc",
        "wrappers.cc",
    ],
    hdrs = ["wrappers.h"],
    pch = "mlir",
    visibility = ["//tools:__pkg__"],
    deps = [
        "//compiler/custom_ops:definition",
        "//compiler/frontends:extensions",
        "//compiler/frontends:text",
        "@toolchain//:mlir",
    ],
)
