load("//build_tools:cc.bzl", "graphcc_cc_binary", "graphcc_cc_library")
load("//build_tools/packaging:version.bzl", "VERSION")

graphcc_cc_binary(
    name = "graphcc",
    srcs = ["graphcc.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":arguments",
        ":commands",
        ":tfcompile_arguments",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "arguments",
    srcs = ["arguments.cc"],
    hdrs = ["arguments.h"],
    local_defines = ['GRAPHCC_VERSION=\\"%s\\"' % VERSION],
    deps = [
        ":usage",
        "@toolchain//:cli11",
    ],
)

graphcc_cc_library(
    name = "request",
    srcs = [
        "request.cc",
        "request_files.cc",
        "request_models.cc",
        "request_steps.h",
        "request_target.cc",
    ],
    hdrs = ["request.h"],
    pch = "mlir",
    deps = [
        ":arguments",
        "//backends/common/llvm:target_machine",
        "//backends/gpu:ptxas",
        "//backends/gpu:target",
        "//compiler:compile",
        "//compiler:output_files",
        "//compiler:weights_file",
        "//compiler/interface:names",
        "//compiler/loading:entries",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "commands",
    srcs = [
        "commands.cc",
        "gen_ops.cc",
        "gen_ops.h",
        "insight.cc",
        "insight.h",
        "printing.cc",
        "printing.h",
        "tfcompile.cc",
    ],
    hdrs = [
        "commands.h",
        "tfcompile.h",
    ],
    pch = "hlo",
    deps = [
        ":arguments",
        ":progress",
        ":request",
        ":tfcompile_arguments",
        "//compiler:compile",
        "//compiler:output_files",
        "//compiler/arrays",
        "//compiler/custom_ops:kernel_header",
        "//compiler/custom_ops:library",
        "//compiler/custom_ops:loaded_kernels",
        "//compiler/custom_ops:reader",
        "//compiler/custom_ops/python",
        "//compiler/frontends:model",
        "//compiler/frontends/tensorflow",
        "//compiler/interface",
        "//compiler/interface:header",
        "//compiler/loading:entries",
        "//compiler/loading:prepare",
        "//compiler/loading:session",
        "//compiler/report:inspection",
        "//compiler/report:ir_dump",
        "//compiler/report:page",
        "//compiler/running:benchmark",
        "//compiler/running:check",
        "//compiler/running:profile",
        "//compiler/running:run",
        "//compiler/tfcompile",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_binary(
    name = "graphcc-opt",
    srcs = ["graphcc_opt.cc"],
    pch = "mlir",
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//backends/common/llvm:target_machine",
        "//backends/cpu:target",
        "//compiler:dialects",
        "//compiler:passes",
        "//compiler:supported_ops",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "tfcompile_arguments",
    srcs = ["tfcompile_arguments.cc"],
    hdrs = ["tfcompile_arguments.h"],
    deps = [
        ":arguments",
        ":usage",
        "@toolchain//:cli11",
    ],
)

graphcc_cc_library(
    name = "usage",
    srcs = ["usage.cc"],
    hdrs = ["usage.h"],
    deps = [
        "@toolchain//:cli11",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "progress",
    srcs = ["progress.cc"],
    hdrs = ["progress.h"],
    deps = [
        "//compiler:held_signals",
        "@toolchain//:mlir",
    ],
)
