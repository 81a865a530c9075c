load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = [
    "//compiler:__subpackages__",
    "//tools:__pkg__",
])

graphcc_cc_library(
    name = "options",
    hdrs = ["options.h"],
)

graphcc_cc_library(
    name = "gradients",
    srcs = [
        "gradients.cc",
        "overrides.cc",
        "overrides.h",
    ],
    hdrs = ["gradients.h"],
    pch = "hlo",
    deps = [
        ":options",
        "//compiler:diagnostics",
        "//compiler:input_shapes",
        "//compiler/frontends:import",
        "//compiler/frontends:model",
        "//hlo/ir",
        "//hlo/transforms:inline_calls",
        "//hlo/transforms/gradient",
        "@toolchain//:mlir",
    ],
)
