load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "expr",
    srcs = [
        "expand_each.cc",
        "expr.cc",
    ],
    hdrs = [
        "expand_each.h",
        "expr.h",
    ],
    pch = "hlo",
    visibility = [
        "//compiler/frontends:__subpackages__",
        "//hlo/transforms/expand:__subpackages__",
        "//hlo/transforms/gradient:__pkg__",
    ],
    deps = [
        "//hlo/builder",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)
