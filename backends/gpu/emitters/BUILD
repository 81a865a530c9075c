load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "kernel",
    srcs = [
        "grid.cc",
        "intrinsics.cc",
        "kernel.cc",
        "team.cc",
    ],
    hdrs = [
        "grid.h",
        "intrinsics.h",
        "kernel.h",
        "team.h",
    ],
    pch = "codegen",
    visibility = ["//backends/gpu:__subpackages__"],
    deps = [
        "//backends/common/kernel",
        "//backends/gpu:program",
        "//backends/gpu:target",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_library(
    name = "emitters",
    srcs = [
        "emitters.h",
        "footprint.cc",
        "footprint.h",
        "kernel_library.cc",
        "loop_emitter.cc",
        "reduction.cc",
        "reduction.h",
        "reduction_emitter.cc",
        "resident_emitter.cc",
        "team_emitter.cc",
        "team_emitter.h",
        "transpose_emitter.cc",
        "transpose_emitter.h",
    ],
    hdrs = [
        "kernel_library.h",
        "resident_emitter.h",
    ],
    pch = "codegen",
    visibility = ["//backends/gpu:__pkg__"],
    deps = [
        ":kernel",
        "//backends/common/kernel",
        "//backends/common/planning:row_temporaries",
        "//backends/common/unrolled:emit_unrolled",
        "//backends/gpu:count_loops",
        "//backends/gpu:fusion_limits",
        "//backends/gpu:residents",
        "//backends/gpu/algorithms",
        "//backends/gpu/attention:attention_emitter",
        "//backends/gpu/matrix:matrix_emitter",
        "//hlo/analysis:index_maps",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)
