load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "regions",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = [
            "expand_cumulative.h",
            "expand_for_kernels.h",
            "scalar_regions.h",
        ],
    ),
    hdrs = [
        "expand_cumulative.h",
        "expand_for_kernels.h",
        "scalar_regions.h",
    ],
    pch = "hlo",
    visibility = [
        "//compiler:__pkg__",
        "//hlo/transforms/expand/sort:__pkg__",
        "//hlo/transforms/gradient:__pkg__",
    ],
    deps = [
        "//hlo/analysis:reducers",
        "//hlo/builder",
        "//hlo/ir",
        "//hlo/ir:plan",
        "//hlo/literal",
        "//hlo/literal:rearrange",
        "@toolchain//:mlir",
    ],
)
