load("//build_tools:cc.bzl", "graphcc_cc_library")
load("//build_tools:embed.bzl", "embedded_bytes")

package(default_visibility = ["//visibility:private"])

embedded_bytes(
    name = "markup",
    src = "page.html",
)

embedded_bytes(
    name = "style",
    src = "page.css",
)

embedded_bytes(
    name = "script",
    src = "page.js",
)

graphcc_cc_library(
    name = "plan",
    srcs = ["plan.cc"],
    hdrs = ["plan.h"],
    pch = "hlo",
    deps = [
        ":source_names",
        "//backends/common:cost",
        "//backends/common:loop_steps",
        "//backends/common:places",
        "//backends/common:step_names",
        "//backends/common/planning:assign_buffers",
        "//compiler/frontends:text",
        "//hlo/ir:plan",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "inspection",
    srcs = ["inspection.cc"],
    hdrs = ["inspection.h"],
    pch = "hlo",
    visibility = ["//tools:__pkg__"],
    deps = [
        ":plan",
        ":source_names",
        "//backends/common:cost",
        "//backends/common:loop_steps",
        "//compiler:observers",
        "//compiler/frontends:model",
        "//compiler/frontends:text",
        "//compiler/interface",
        "//hlo/analysis:unsupported_ops",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "page",
    srcs = [
        "markup.inc",
        "page.cc",
        "script.inc",
        "style.inc",
    ],
    hdrs = ["page.h"],
    pch = "mlir",
    visibility = ["//tools:__pkg__"],
    deps = [
        ":inspection",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "source_names",
    srcs = ["source_names.cc"],
    hdrs = ["source_names.h"],
    pch = "mlir",
    visibility = ["//compiler/running:__pkg__"],
    deps = [
        "//compiler/frontends:text",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "ir_dump",
    srcs = ["ir_dump.cc"],
    hdrs = ["ir_dump.h"],
    pch = "mlir",
    visibility = ["//tools:__pkg__"],
    deps = [
        "//compiler:diagnostics",
        "//compiler:output_files",
        "@toolchain//:mlir",
    ],
)
