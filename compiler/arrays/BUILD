load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "arrays",
    srcs = [
        "array_files.cc",
        "npy.cc",
        "npy.h",
        "zip.cc",
        "zip.h",
    ],
    hdrs = ["array_files.h"],
    pch = "mlir",
    visibility = [
        "//compiler/loading:__pkg__",
        "//tests/fuzz:__pkg__",
        "//tools:__pkg__",
    ],
    deps = [
        "//compiler:element_types",
        "//compiler/frontends:data_file",
        "//compiler/frontends:limits",
        "//compiler/frontends:model",
        "//compiler/interface:names",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/literal:rearrange",
        "@toolchain//:libzip",
        "@toolchain//:mlir",
    ],
)
