load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "options",
    hdrs = ["options.h"],
    visibility = [
        "//compiler/custom_ops:__pkg__",
        "//compiler/loading:__pkg__",
    ],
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
    visibility = ["//compiler/loading:__pkg__"],
    deps = [
        ":options",
        "//compiler:diagnostics",
        "//compiler/frontends:import",
        "//compiler/frontends:model",
        "//compiler/frontends:port_attributes",
        "//compiler/loading:input_shapes",
        "//hlo/ir",
        "//hlo/transforms:inline_calls",
        "//hlo/transforms/gradient",
        "@toolchain//:mlir",
    ],
)
