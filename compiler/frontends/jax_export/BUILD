load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "calling_convention",
    srcs = [
        "calling_convention.cc",
        "platform_index.cc",
        "platform_index.h",
    ],
    hdrs = ["calling_convention.h"],
    pch = "hlo",
    visibility = ["//compiler/frontends:__pkg__"],
    deps = [
        "//compiler/frontends:model",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "jax_export",
    srcs = [
        "exported.cc",
        "exported.h",
        "flatbuffer.cc",
        "flatbuffer.h",
        "reader.cc",
    ],
    hdrs = ["reader.h"],
    pch = "hlo",
    visibility = ["//compiler/frontends:__pkg__"],
    deps = [
        ":calling_convention",
        "//compiler/frontends:model",
        "//compiler/frontends:model_file",
        "//compiler/frontends:port_attributes",
        "//compiler/frontends/vhlo",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)
