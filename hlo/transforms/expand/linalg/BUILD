load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "linalg",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = [
            "elimination.h",
            "expand_linalg.h",
            "householder.h",
            "jacobi.h",
            "matrices.h",
        ],
    ),
    hdrs = [
        "elimination.h",
        "expand_linalg.h",
        "householder.h",
        "jacobi.h",
        "matrices.h",
    ],
    pch = "hlo",
    visibility = [
        "//compiler:__subpackages__",
        "//hlo/transforms:__pkg__",
        "//hlo/transforms/gradient:__pkg__",
    ],
    deps = [
        "//hlo/ir",
        "//hlo/transforms/expand/expr",
        "//hlo/transforms/expand/math:complex_math",
        "@toolchain//:mlir",
    ],
)
