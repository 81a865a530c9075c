load("//build_tools:cc.bzl", "graphcc_cc_binary", "graphcc_cc_library", "graphcc_cc_test")

package(default_visibility = ["//visibility:private"])

filegroup(
    name = "samples",
    srcs = glob(["samples/**"]),
    visibility = ["//tests/compiler/frontends:__pkg__"],
)

graphcc_cc_library(
    name = "targets",
    testonly = True,
    srcs = ["targets.cc"],
    hdrs = ["targets.h"],
    pch = "hlo",
    deps = [
        "//backends/common/runtime/weights:native",
        "//compiler/arrays",
        "//compiler/custom_ops:reader",
        "//compiler/frontends:import",
        "//compiler/frontends/tensorflow/files",
        "//compiler/loading:input_shapes",
        "//compiler/loading:session",
        "@toolchain//:mlir",
    ],
)

# Links only with --config=fuzz. run.py builds and runs it.
graphcc_cc_binary(
    name = "fuzzer",
    testonly = True,
    srcs = ["fuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    pch = "mlir",
    tags = ["manual"],
    deps = [
        ":targets",
        "@toolchain//:mlir",
    ],
)

graphcc_cc_test(
    name = "replay_test",
    size = "small",
    srcs = ["replay_test.cc"],
    data = glob(["finds/**"]) + [":samples"],
    pch = "mlir",
    deps = [
        ":targets",
        "@toolchain//:gtest",
        "@toolchain//:mlir",
    ],
)
