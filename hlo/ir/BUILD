load("//build_tools:cc.bzl", "graphcc_cc_library")
load("//build_tools:tablegen.bzl", "tablegen")

package(default_visibility = ["//visibility:private"])

FAMILIES = [
    "binary",
    "chlo",
    "collective",
    "contraction",
    "control",
    "dynamic",
    "indexing",
    "numeric",
    "reduction",
    "shape",
    "unary",
]

COMMON_TD = [
    "attributes.td",
    "base.td",
    "dialects.td",
    "enums.td",
]

# Declarations and definitions are separate targets, so that a change to an op's syntax or rule
# recompiles only this package.
GENERATED = {
    "decls": "h.inc",
    "defs": "cc.inc",
}

[
    tablegen(
        name = "attribute_" + kind,
        outs = {
            "chlo_attributes." + suffix: [
                "-gen-attrdef-" + kind,
                "-attrdefs-dialect=chlo",
            ],
            "chlo_dialect." + suffix: [
                "-gen-dialect-" + kind,
                "-dialect=chlo",
            ],
            "enums." + suffix: ["-gen-enum-" + kind],
            "stablehlo_attributes." + suffix: [
                "-gen-attrdef-" + kind,
                "-attrdefs-dialect=stablehlo",
            ],
            "stablehlo_dialect." + suffix: [
                "-gen-dialect-" + kind,
                "-dialect=stablehlo",
            ],
            "stablehlo_types." + suffix: [
                "-gen-typedef-" + kind,
                "-typedefs-dialect=stablehlo",
            ],
        },
        td_file = "attributes.td",
        td_srcs = COMMON_TD,
    )
    for kind, suffix in GENERATED.items()
]

[
    tablegen(
        name = "%s_op_%s" % (family, kind),
        outs = {"%s_ops.%s" % (family, suffix): ["-gen-op-" + kind]},
        td_file = family + "_ops.td",
        td_srcs = COMMON_TD,
    )
    for family in FAMILIES
    for kind, suffix in GENERATED.items()
]

graphcc_cc_library(
    name = "declarations",
    hdrs = [
        "attributes.h",
        "ops.h",
        "types.h",
        "window.h",
    ],
    visibility = ["//build_tools/pch:__pkg__"],
    deps = [
        ":attribute_decls",
        "@toolchain//:mlir",
    ] + [":%s_op_decls" % family for family in FAMILIES],
)

graphcc_cc_library(
    name = "internal",
    hdrs = [
        "contraction_syntax.h",
        "elementwise.h",
        "families.h",
        "inliner_interface.h",
        "region_rules.h",
        "shape_rule.h",
        "shared_rules.h",
        "syntax.h",
        "window_rule.h",
    ],
    deps = [
        ":attribute_defs",
        ":declarations",
    ] + [":%s_op_defs" % family for family in FAMILIES],
)

graphcc_cc_library(
    name = "ir",
    srcs = [
        "chlo_dialect.cc",
        "constant_syntax.cc",
        "contraction_syntax.cc",
        "elementwise.cc",
        "ops.cc",
        "region_rules.cc",
        "region_syntax.cc",
        "shape_rule.cc",
        "stablehlo_dialect.cc",
        "syntax.cc",
        "types.cc",
        "window_rule.cc",
    ] + [family + "_ops.cc" for family in FAMILIES],
    hdrs = ["dims.h"],
    implementation_deps = [":internal"],
    pch = "hlo",
    visibility = [
        "//backends:__subpackages__",
        "//compiler:__subpackages__",
        "//hlo:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [":declarations"],
)

[
    tablegen(
        name = "plan_" + kind,
        outs = {
            "plan_attributes." + suffix: ["-gen-attrdef-" + kind],
            "plan_dialect." + suffix: ["-gen-dialect-" + kind],
            "plan_ops." + suffix: ["-gen-op-" + kind],
        },
        td_file = "plan_ops.td",
    )
    for kind, suffix in GENERATED.items()
]

graphcc_cc_library(
    name = "plan",
    srcs = ["plan_ops.cc"],
    hdrs = ["plan_ops.h"],
    pch = "hlo",
    visibility = [
        "//backends:__subpackages__",
        "//compiler:__pkg__",
        "//compiler/report:__pkg__",
        "//hlo:__subpackages__",
    ],
    deps = [
        ":ir",
        ":plan_decls",
        ":plan_defs",
        "@toolchain//:mlir",
    ],
)
