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
        ":suggestions",
        "@toolchain//:cli11",
    ],
)

graphcc_cc_library(
    name = "commands",
    srcs = [
        "commands.cc",
        "entries.cc",
        "entries.h",
        "gen_ops.cc",
        "gen_ops.h",
        "insight.cc",
        "insight.h",
        "model_arguments.cc",
        "model_arguments.h",
        "reports.cc",
        "reports.h",
        "request.cc",
        "request.h",
        "tfcompile.cc",
        "weights_flag.cc",
        "weights_flag.h",
    ],
    hdrs = [
        "commands.h",
        "tfcompile.h",
    ],
    pch = "mlir",
    deps = [
        ":arguments",
        ":progress",
        ":tfcompile_arguments",
        "//backends/common/llvm:target_machine",
        "//backends/gpu:ptxas",
        "//backends/gpu:target",
        "//compiler:benchmark",
        "//compiler:bindings",
        "//compiler:check",
        "//compiler:compile",
        "//compiler:diagnostics",
        "//compiler:executable",
        "//compiler:input_shapes",
        "//compiler:interpret",
        "//compiler:ir_dump",
        "//compiler:output_files",
        "//compiler:profile",
        "//compiler:session",
        "//compiler:weights_file",
        "//compiler/arrays",
        "//compiler/custom_ops:attach_gradients",
        "//compiler/custom_ops:bind_calls",
        "//compiler/custom_ops:kernel_header",
        "//compiler/custom_ops:library",
        "//compiler/custom_ops:loaded_kernels",
        "//compiler/custom_ops:reader",
        "//compiler/custom_ops/python",
        "//compiler/frontends:model",
        "//compiler/frontends/tensorflow",
        "//compiler/gradients",
        "//compiler/interface",
        "//compiler/interface:header",
        "//compiler/interface:names",
        "//compiler/report:inspection",
        "//compiler/report:page",
        "//compiler/tfcompile",
        "//hlo/ir",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_binary(
    name = "graphcc-opt",
    srcs = ["graphcc_opt.cc"],
    pch = "mlir",
    visibility = ["//visibility:public"],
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
        "@toolchain//:cli11",
    ],
)

graphcc_cc_library(
    name = "suggestions",
    srcs = ["suggestions.cc"],
    hdrs = ["suggestions.h"],
    deps = [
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
