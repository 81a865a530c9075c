load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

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
    visibility = ["//compiler/frontends/tensorflow:__subpackages__"],
    deps = [
        "//compiler/frontends/lowering",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "table",
    srcs = ["table.cc"],
    hdrs = ["table.h"],
    pch = "hlo",
    visibility = ["//compiler/frontends/tensorflow:__pkg__"],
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
