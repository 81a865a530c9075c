load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//compiler:__subpackages__"])

graphcc_cc_library(
    name = "model",
    srcs = ["model.cc"],
    hdrs = ["model.h"],
    pch = "mlir",
    visibility = [
        "//compiler:__subpackages__",
        "//tests:__subpackages__",
        "//tools:__pkg__",
    ],
    deps = [
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "deferred_body",
    srcs = ["deferred_body.cc"],
    hdrs = ["deferred_body.h"],
    pch = "mlir",
    deps = [
        ":model",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "text",
    srcs = ["text.cc"],
    hdrs = ["text.h"],
    pch = "mlir",
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "import",
    srcs = [
        "flatten_tuples.cc",
        "flatten_tuples.h",
        "import.cc",
        "main_function.cc",
        "main_function.h",
        "symbolic_shapes.cc",
        "symbolic_shapes.h",
    ],
    hdrs = ["import.h"],
    pch = "hlo",
    deps = [
        ":model",
        ":model_file",
        ":text",
        "//compiler/frontends/jax_export",
        "//compiler/frontends/jax_export:calling_convention",
        "//compiler/frontends/onnx",
        "//compiler/frontends/stablehlo",
        "//compiler/frontends/vhlo",
        "//compiler/frontends/xla",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "model_file",
    hdrs = ["model_file.h"],
    deps = ["@toolchain//:mlir"],
)
