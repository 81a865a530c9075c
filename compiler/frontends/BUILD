load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "model",
    srcs = ["model.cc"],
    hdrs = ["model.h"],
    pch = "mlir",
    visibility = [
        "//compiler:__subpackages__",
        "//tests/random_graphs:__subpackages__",
        "//tools:__pkg__",
    ],
    deps = [
        "//hlo/ir",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "port_attributes",
    srcs = ["port_attributes.cc"],
    hdrs = ["port_attributes.h"],
    pch = "hlo",
    visibility = ["//compiler:__subpackages__"],
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "deferred_body",
    srcs = ["deferred_body.cc"],
    hdrs = ["deferred_body.h"],
    pch = "hlo",
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":model",
        ":port_attributes",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "text",
    srcs = ["text.cc"],
    hdrs = ["text.h"],
    pch = "mlir",
    visibility = ["//compiler:__subpackages__"],
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "main_function",
    srcs = [
        "flatten_tuples.cc",
        "flatten_tuples.h",
        "main_function.cc",
        "symbolic_shapes.cc",
        "symbolic_shapes.h",
    ],
    hdrs = ["main_function.h"],
    pch = "hlo",
    visibility = ["//compiler/frontends/tensorflow/lowering/call_module:__pkg__"],
    deps = [
        ":model",
        ":port_attributes",
        ":text",
        "//compiler/frontends/jax_export:calling_convention",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "import",
    srcs = [
        "import.cc",
        "near_misses.cc",
        "near_misses.h",
    ],
    hdrs = ["import.h"],
    pch = "hlo",
    visibility = [
        "//compiler:__subpackages__",
        "//tests/fuzz:__pkg__",
    ],
    deps = [
        ":data_file",
        ":extensions",
        ":main_function",
        ":model",
        ":model_file",
        ":text",
        "//compiler/frontends/jax_export",
        "//compiler/frontends/onnx",
        "//compiler/frontends/stablehlo",
        "//compiler/frontends/tensorflow",
        "//compiler/frontends/tensorflow:options",
        "//compiler/frontends/vhlo",
        "//compiler/frontends/xla",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "limits",
    hdrs = ["limits.h"],
    visibility = [
        ":__subpackages__",
        "//compiler/arrays:__pkg__",
    ],
)

graphcc_cc_library(
    name = "model_file",
    hdrs = ["model_file.h"],
    visibility = [":__subpackages__"],
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "data_file",
    srcs = ["data_file.cc"],
    hdrs = ["data_file.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":text",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "wire_format",
    srcs = ["wire_format.cc"],
    hdrs = ["wire_format.h"],
    visibility = [":__subpackages__"],
    deps = [
        "@toolchain//:mlir",
        "@toolchain//:protobuf",
    ],
)

graphcc_cc_library(
    name = "extensions",
    hdrs = ["extensions.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = ["@toolchain//:mlir"],
)
