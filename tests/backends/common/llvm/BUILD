load("//build_tools:cc.bzl", "graphcc_cc_test")
load("//build_tools:lit.bzl", "lit_tests")

lit_tests(
    name = "llvm",
    srcs = glob(["*.test"]),
    tools = [
        "//tests/tools:exits",
        "//tools:graphcc",
    ],
)

graphcc_cc_test(
    name = "partitions_test",
    srcs = ["partitions_test.cc"],
    deps = [
        "//backends/common/llvm:partitions",
        "@toolchain//:gtest",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_test(
    name = "stack_bound_test",
    srcs = ["stack_bound_test.cc"],
    deps = [
        "//backends/common/llvm:machine_code",
        "//backends/common/llvm:target_machine",
        "@toolchain//:gtest",
        "@toolchain//:mlir",
    ],
)
