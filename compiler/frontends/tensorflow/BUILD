load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//compiler/frontends/tensorflow:__subpackages__"])

graphcc_cc_library(
    name = "program",
    hdrs = ["program.h"],
    deps = [
        "//compiler/frontends/lowering",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "importer",
    srcs = [
        "dataflow.cc",
        "dataflow.h",
        "frames.cc",
        "frames.h",
        "guard.cc",
        "guard.h",
        "importer.cc",
        "order.cc",
        "order.h",
        "survey.cc",
    ],
    hdrs = [
        "importer.h",
        "survey.h",
    ],
    pch = "hlo",
    deps = [
        ":program",
        "//compiler/frontends:model",
        "//compiler/frontends/tensorflow/lowering",
        "//compiler/frontends/tensorflow/lowering:table",
        "//hlo/builder",
        "@toolchain//:mlir",
    ],
)
