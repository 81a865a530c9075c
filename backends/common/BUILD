load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "program",
    hdrs = [
        "profiled_step.h",
        "program.h",
    ],
    visibility = [
        "//backends:__subpackages__",
        "//compiler:__subpackages__",
    ],
    deps = [
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)
