# The BUILD file of @toolchain. The compiler finds the prefix's headers and libraries by itself.

load("@graphcc//build_tools/toolchain:cc_config.bzl", "cc_config")
load(":prefix.bzl", "PREFIX")

package(default_visibility = ["//visibility:public"])

# Programs, for genrules and tests: @toolchain//:clang, :llvm-link, :protoc, :FileCheck, ...
[
    alias(
        name = path.removeprefix("bin/"),
        actual = path,
    )
    for path in glob(["bin/*"])
]

# All of MLIR and LLVM. The linker takes only the archive members that a program uses.
cc_library(
    name = "mlir",
    srcs = ["unused_targets.c"],
    additional_linker_inputs = ["mlir.ld"],
    linkopts = [
        "$(location mlir.ld)",
        "-lz",
        "-lzstd",
    ],
)

cc_library(
    name = "lld",
    linkopts = [
        "-llldELF",
        "-llldCommon",
    ],
    deps = [":mlir"],
)

cc_library(
    name = "abseil",
    additional_linker_inputs = ["abseil.ld"],
    linkopts = ["$(location abseil.ld)"],
)

cc_library(
    name = "protobuf",
    linkopts = [
        "-lprotobuf",
        "-lutf8_validity",
    ],
    deps = [":abseil"],
)

cc_library(
    name = "onnx",
    linkopts = [
        "-lonnx",
        "-lonnx_proto",
    ],
    deps = [":protobuf"],
)

cc_library(name = "cli11")

cc_library(
    name = "libzip",
    linkopts = ["-lzip"],
)

cc_library(
    name = "gtest",
    testonly = True,
    linkopts = [
        "-lgtest_main",
        "-lgmock",
        "-lgtest",
    ],
)

cc_config(
    name = "cc_config",
    prefix = PREFIX,
)

filegroup(name = "nothing")

cc_toolchain(
    name = "cc_tools",
    all_files = ":nothing",
    compiler_files = ":nothing",
    dwp_files = ":nothing",
    linker_files = ":nothing",
    objcopy_files = ":nothing",
    strip_files = ":nothing",
    toolchain_config = ":cc_config",
)

toolchain(
    name = "cc_toolchain",
    toolchain = ":cc_tools",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)
