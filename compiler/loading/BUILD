# From files and flags to models with static shapes, ready to be compiled or run.

load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "input_shapes",
    srcs = ["input_shapes.cc"],
    hdrs = ["input_shapes.h"],
    pch = "hlo",
    visibility = [
        "//compiler/gradients:__pkg__",
        "//compiler/tfcompile:__pkg__",
        "//tests/fuzz:__pkg__",
    ],
    deps = [
        "//compiler:diagnostics",
        "//compiler:dimension_expression",
        "//compiler/frontends:deferred_body",
        "//compiler/frontends:model",
        "//compiler/gradients:options",
        "//compiler/interface:names",
        "//hlo/analysis:kernel_calls",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/transforms:inline_calls",
        "//hlo/transforms/specialize",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "bindings",
    srcs = ["bindings.cc"],
    hdrs = ["bindings.h"],
    pch = "hlo",
    deps = [
        ":input_shapes",
        "//compiler:diagnostics",
        "//compiler:dimension_expression",
        "//compiler/arrays",
        "//compiler/frontends:model",
        "//compiler/frontends:port_attributes",
        "//compiler/frontends/tensorflow:options",
        "//compiler/gradients:options",
        "//compiler/interface:names",
        "//hlo/ir",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "session",
    srcs = ["session.cc"],
    hdrs = ["session.h"],
    pch = "mlir",
    visibility = [
        "//tests/fuzz:__pkg__",
        "//tools:__pkg__",
    ],
    deps = [
        ":bindings",
        "//compiler:diagnostics",
        "//compiler:dialects",
        "//compiler/frontends:extensions",
        "//compiler/frontends:import",
        "//compiler/frontends:model",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "entries",
    srcs = ["entries.cc"],
    hdrs = ["entries.h"],
    pch = "hlo",
    visibility = ["//tools:__pkg__"],
    deps = [
        ":session",
        "//compiler/custom_ops:library",
        "//compiler/interface:names",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "prepare",
    srcs = ["prepare.cc"],
    hdrs = ["prepare.h"],
    pch = "hlo",
    visibility = ["//tools:__pkg__"],
    deps = [
        ":bindings",
        ":input_shapes",
        "//compiler:diagnostics",
        "//compiler/arrays",
        "//compiler/custom_ops:attach_gradients",
        "//compiler/custom_ops:bind_calls",
        "//compiler/custom_ops:library",
        "//compiler/frontends:model",
        "//compiler/gradients",
    ],
)
