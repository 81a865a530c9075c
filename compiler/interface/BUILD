load("//build_tools:cc.bzl", "graphcc_cc_library")
load("//build_tools:embed.bzl", "embedded_bytes")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "interface",
    hdrs = ["interface.h"],
    visibility = [
        "//compiler:__subpackages__",
        "//tools:__pkg__",
    ],
    deps = [
        "//backends/common/runtime/weights:header",
        "//compiler/frontends:model",
        "//hlo/analysis:kernel_calls",
    ],
)

graphcc_cc_library(
    name = "names",
    srcs = ["names.cc"],
    hdrs = ["names.h"],
    pch = "mlir",
    visibility = [
        "//compiler:__subpackages__",
        "//tools:__pkg__",
    ],
    deps = [
        "//compiler/frontends:model",
        "//compiler/frontends:text",
        "@toolchain//:mlir",
    ],
)

embedded_bytes(
    name = "shared_types",
    src = "//backends/common/abi:types.h",
)

graphcc_cc_library(
    name = "header",
    srcs = [
        "header.cc",
        "header_text.h",
        "shared_types.inc",
    ],
    hdrs = ["header.h"],
    pch = "mlir",
    visibility = [
        "//compiler/custom_ops:__pkg__",
        "//compiler/tfcompile:__pkg__",
        "//tools:__pkg__",
    ],
    deps = [
        ":interface",
        ":names",
        "//backends/common:program",
        "//compiler:element_types",
        "//hlo/ir",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "state",
    srcs = ["state.cc"],
    hdrs = ["state.h"],
    pch = "mlir",
    visibility = ["//compiler:__pkg__"],
    deps = [
        ":interface",
        "//backends/common:program",
        "//backends/common:weight_layout",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "exporter",
    srcs = ["exporter.cc"],
    hdrs = ["exporter.h"],
    pch = "mlir",
    deps = [
        ":interface",
        "//backends/common:program",
        "//backends/common/llvm:weights",
        "//compiler:element_types",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "cpu_exports",
    srcs = ["cpu_exports.cc"],
    hdrs = ["cpu_exports.h"],
    pch = "mlir",
    visibility = ["//compiler:__pkg__"],
    deps = [
        ":exporter",
        ":interface",
        ":kernel_callers",
        ":state",
        "//backends/common:program",
        "//backends/cpu:requirements",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "gpu_exports",
    srcs = ["gpu_exports.cc"],
    hdrs = ["gpu_exports.h"],
    pch = "mlir",
    visibility = ["//compiler:__pkg__"],
    deps = [
        ":exporter",
        ":interface",
        ":kernel_callers",
        "//backends/gpu:host_plan",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "kernel_callers",
    srcs = ["kernel_callers.cc"],
    hdrs = ["kernel_callers.h"],
    pch = "mlir",
    deps = [
        ":interface",
        "//backends/common:program",
        "@toolchain//:mlir",
    ],
)
