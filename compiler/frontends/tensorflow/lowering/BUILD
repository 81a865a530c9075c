load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//compiler/frontends/tensorflow:__subpackages__"])

# Nothing here knows Protobuf, whose headers are slow to compile.
graphcc_cc_library(
    name = "lowering",
    srcs = [
        "compounds.cc",
        "lowering.cc",
        "site.cc",
    ],
    hdrs = [
        "compounds.h",
        "lowering.h",
        "site.h",
    ],
    pch = "hlo",
    deps = [
        "//compiler/frontends/lowering",
        "//hlo/builder",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "table",
    srcs = ["table.cc"],
    hdrs = ["table.h"],
    pch = "hlo",
    deps = [
        ":lowering",
        "//compiler/frontends/tensorflow/lowering/arrays",
        "//compiler/frontends/tensorflow/lowering/call_module",
        "//compiler/frontends/tensorflow/lowering/control",
        "//compiler/frontends/tensorflow/lowering/math",
        "//compiler/frontends/tensorflow/lowering/networks",
        "//compiler/frontends/tensorflow/lowering/state",
        "@toolchain//:mlir",
    ],
)
