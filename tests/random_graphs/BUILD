load("//build_tools:cc.bzl", "graphcc_cc_library", "graphcc_cc_test")
load("//build_tools:lit.bzl", "lit_tests")

graphcc_cc_library(
    name = "graph",
    testonly = True,
    srcs = ["graph.cc"],
    hdrs = ["graph.h"],
    pch = "mlir",
    visibility = ["//tests/random_graphs/generator:__pkg__"],
    deps = [
        "//compiler/frontends:model",
        "//compiler/running:comparison",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/literal:convert",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_test(
    name = "random_graphs",
    srcs = [
        "check.cc",
        "check.h",
        "compare.cc",
        "compare.h",
        "device_calls.cc",
        "device_calls.h",
        "guarded_buffer.cc",
        "guarded_buffer.h",
        "main.cc",
        "shrink.cc",
        "shrink.h",
    ],
    pch = "hlo",
    deps = [
        ":graph",
        "//backends/common/abi",
        "//backends/common/llvm:loaded_object",
        "//backends/common/llvm:target_machine",
        "//backends/gpu:device_memory",
        "//compiler:compile",
        "//compiler:dialects",
        "//compiler/frontends:model",
        "//compiler/running:comparison",
        "//hlo/evaluator",
        "//hlo/ir",
        "//hlo/literal",
        "//hlo/literal:convert",
        "//tests/random_graphs/generator",
        "@toolchain//:mlir",
    ],
)

lit_tests(
    name = "cuda",
    srcs = ["cuda.test"],
    libraries = ["//tests/gpu_simulator:libcuda.so.1"],
    tools = [":random_graphs"],
)
