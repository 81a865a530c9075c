load("//build_tools:cc.bzl", "graphcc_cc_library")
load("//build_tools:embed.bzl", "embedded_bytes")

# Bitcode is not portable, so there is one file for each ABI.
ABIS = {
    "aarch64-linux-gnu": ["-mno-outline-atomics"],
    "x86_64-linux-gnu": [],
}

BITCODE_FLAGS = [
    "--no-default-config",
    "-std=c++20",
    "-O2",
    "-Wall",
    "-Wextra",
    "-Werror",
    "-I.",
    "-ffreestanding",
    "-nostdlibinc",
    "-fPIC",
    "-fno-exceptions",
    "-fno-ident",
    "-fno-stack-protector",
    "-fno-unroll-loops",
    "-fno-vectorize",
    "-fomit-frame-pointer",
    "-emit-llvm",
]

SOURCES = [
    "runtime.cc",
    "system_linux.cc",
    "thread_pool.cc",
]

HEADERS = [
    "processor.h",
    "requirement.h",
    "system.h",
    "thread_pool.h",
]

[
    genrule(
        name = "%s_%s" % (abi, source),
        srcs = [
            source,
            "//backends/common/abi:types.h",
        ] + HEADERS,
        outs = ["%s/%s.bc" % (abi, source)],
        cmd = "$(location @toolchain//:clang) --target=%s %s -c $(location %s) -o $@" %
              (
                  abi,
                  " ".join(BITCODE_FLAGS + ABIS[abi]),
                  source,
              ),
        tools = ["@toolchain//:clang"],
    )
    for abi in ABIS
    for source in SOURCES
]

[
    genrule(
        name = abi + "_bitcode",
        srcs = ["%s/%s.bc" % (abi, source) for source in SOURCES],
        outs = [abi + ".bc"],
        cmd = "$(location @toolchain//:llvm-link) $(SRCS) -o $@",
        tools = ["@toolchain//:llvm-link"],
    )
    for abi in ABIS
]

[
    embedded_bytes(
        name = abi,
        src = abi + ".bc",
    )
    for abi in ABIS
]

graphcc_cc_library(
    name = "link",
    srcs = ["link.cc"] + [abi + ".inc" for abi in ABIS],
    hdrs = ["link.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = ["@toolchain//:mlir"],
)

graphcc_cc_library(
    name = "requirement",
    hdrs = ["requirement.h"],
    visibility = ["//backends/cpu:__pkg__"],
)

# For a test that compiles the pool with a sanitizer.
filegroup(
    name = "sources",
    srcs = SOURCES + HEADERS + ["//backends/common/abi:types.h"],
    visibility = ["//tests:__subpackages__"],
)
