load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "sharding",
    srcs = [
        "drop_sharding.cc",
        "shardy_dialect.cc",
    ],
    hdrs = [
        "drop_sharding.h",
        "shardy_dialect.h",
    ],
    pch = "hlo",
    visibility = ["//compiler/frontends:__subpackages__"],
    deps = [
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)
