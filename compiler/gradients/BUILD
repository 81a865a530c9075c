load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = [
    "//compiler:__pkg__",
    "//tools:__pkg__",
])

graphcc_cc_library(
    name = "options",
    hdrs = ["options.h"],
)

graphcc_cc_library(
    name = "gradients",
    srcs = ["gradients.cc"],
    hdrs = ["gradients.h"],
    pch = "hlo",
    deps = [
        ":options",
        "//compiler:diagnostics",
        "//compiler/frontends:model",
        "@toolchain//:mlir",
    ],
)
