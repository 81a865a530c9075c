load("//build_tools:cc.bzl", "graphcc_cc_library")

package(default_visibility = ["//visibility:private"])

graphcc_cc_library(
    name = "dialects",
    srcs = ["dialects.cc"],
    hdrs = ["dialects.h"],
    pch = "hlo",
    visibility = [
        "//compiler/loading:__pkg__",
        "//tests/random_graphs:__pkg__",
        "//tools:__pkg__",
    ],
    deps = [
        "//hlo/ir",
        "//hlo/ir:plan",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "passes",
    srcs = ["passes.cc"],
    hdrs = ["passes.h"],
    pch = "hlo",
    visibility = ["//tools:__pkg__"],
    deps = [
        ":supported_ops",
        "//backends/common:loop_steps",
        "//backends/common/planning:assign_buffers",
        "//backends/common/planning:fuse",
        "//backends/common/planning:group_rows",
        "//backends/common/planning:schedule",
        "//backends/common/unrolled:outline",
        "//backends/cpu:fusion_limits",
        "//backends/cpu:pack_dots",
        "//backends/cpu:target",
        "//backends/cpu:winograd",
        "//backends/cpu/entries:pack_shared_weights",
        "//backends/gpu:count_loops",
        "//backends/gpu:fusion_limits",
        "//backends/gpu:split_reductions",
        "//backends/gpu:target",
        "//backends/gpu/algorithms:passes",
        "//backends/gpu/attention:fuse_attention",
        "//backends/gpu/matrix:lower_dots",
        "//hlo/ir:plan",
        "//hlo/transforms:expand_windows",
        "//hlo/transforms:fold_constants",
        "//hlo/transforms:fold_scales",
        "//hlo/transforms:inline_calls",
        "//hlo/transforms:reduce_strength",
        "//hlo/transforms:scan_in_place",
        "//hlo/transforms:unfold_gathers",
        "//hlo/transforms:widen_accumulators",
        "//hlo/transforms/expand/chlo",
        "//hlo/transforms/expand/fft",
        "//hlo/transforms/expand/linalg",
        "//hlo/transforms/expand/ops",
        "//hlo/transforms/expand/regions",
        "//hlo/transforms/expand/rng",
        "//hlo/transforms/expand/sort",
        "//hlo/transforms/layout",
        "//hlo/transforms/layout:expand_thin_dots",
        "//hlo/transforms/layout:split_components",
        "//hlo/transforms/simplify",
        "//hlo/transforms/specialize",
        "//hlo/transforms/split_complex",
        "//hlo/transforms/stencils:alternate_buffers",
        "//hlo/transforms/stencils:inline_shifts",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "pipeline",
    srcs = ["pipeline.cc"],
    hdrs = ["pipeline.h"],
    pch = "mlir",
    visibility = ["//compiler/running:__pkg__"],
    deps = [
        ":observers",
        ":passes",
        "//backends/cpu:target",
        "//backends/gpu:target",
        "//compiler/interface",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "diagnostics",
    srcs = ["diagnostics.cc"],
    hdrs = ["diagnostics.h"],
    pch = "mlir",
    visibility = ["//compiler:__subpackages__"],
    deps = [
        "//compiler/frontends:text",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "element_types",
    srcs = ["element_types.cc"],
    hdrs = ["element_types.h"],
    pch = "mlir",
    visibility = ["//compiler:__subpackages__"],
    deps = [
        "//backends/common/abi",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "saved_module",
    srcs = ["saved_module.cc"],
    hdrs = ["saved_module.h"],
    pch = "hlo",
    visibility = ["//compiler/running:__pkg__"],
    deps = [
        "//hlo/ir",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "weights_file",
    srcs = ["weights_file.cc"],
    hdrs = ["weights_file.h"],
    pch = "mlir",
    visibility = ["//tools:__pkg__"],
    deps = [
        "//backends/common:program",
        "//backends/common:weight_layout",
        "//backends/common/runtime/weights:header",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "compile",
    srcs = [
        "backend_compiler.cc",
        "backend_compiler.h",
        "compile.cc",
        "cpu_compiler.cc",
        "gpu_compiler.cc",
    ],
    hdrs = ["compile.h"],
    pch = "mlir",
    visibility = [
        "//compiler/running:__pkg__",
        "//compiler/tfcompile:__pkg__",
        "//tests/random_graphs:__pkg__",
        "//tools:__pkg__",
    ],
    deps = [
        ":diagnostics",
        ":observers",
        ":pipeline",
        ":saved_module",
        ":weights_file",
        "//backends/common:program",
        "//backends/common:weight_layout",
        "//backends/common/llvm:libraries",
        "//backends/common/llvm:lowering",
        "//backends/common/llvm:machine_code",
        "//backends/common/llvm:optimizer",
        "//backends/common/llvm:target_machine",
        "//backends/common/llvm:weights",
        "//backends/cpu:emit_program",
        "//backends/cpu:requirements",
        "//backends/cpu:target",
        "//backends/cpu/runtime:link",
        "//backends/gpu:emit_program",
        "//backends/gpu:host_plan",
        "//backends/gpu:ptx",
        "//backends/gpu:ptxas",
        "//backends/gpu:target",
        "//backends/gpu/runtime:link",
        "//compiler/frontends:model",
        "//compiler/interface",
        "//compiler/interface:cpu_exports",
        "//compiler/interface:gpu_exports",
        "//compiler/interface:state",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "output_files",
    srcs = ["output_files.cc"],
    hdrs = ["output_files.h"],
    pch = "mlir",
    visibility = [
        "//compiler/report:__pkg__",
        "//compiler/tfcompile:__pkg__",
        "//tools:__pkg__",
    ],
    deps = [
        ":held_signals",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "dimension_expression",
    srcs = ["dimension_expression.cc"],
    hdrs = ["dimension_expression.h"],
    pch = "mlir",
    visibility = [
        "//compiler/custom_ops:__pkg__",
        "//compiler/loading:__pkg__",
    ],
    deps = [
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "supported_ops",
    srcs = ["supported_ops.cc"],
    hdrs = ["supported_ops.h"],
    pch = "hlo",
    visibility = ["//tools:__pkg__"],
    deps = [
        "//compiler/frontends/onnx",
        "//compiler/frontends/tensorflow",
        "//hlo/analysis:kernel_calls",
        "//hlo/analysis:unsupported_ops",
        "//hlo/evaluator",
        "//hlo/ir",
        "//hlo/transforms:custom_call_targets",
        "//hlo/transforms/expand/ops",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "observers",
    hdrs = ["observers.h"],
    visibility = ["//compiler/report:__pkg__"],
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "held_signals",
    hdrs = ["held_signals.h"],
    visibility = ["//tools:__pkg__"],
)
