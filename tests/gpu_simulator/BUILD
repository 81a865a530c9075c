# A stand-in for the CUDA driver; see docs/internals/testing.md. Each folder builds on those above:
#
#   ptx           parses a module
#   machine       runs warps and blocks, and checks their use of memory
#   instructions  decodes each statement into what a warp does
#   driver        has the calls of cuda.h

load("//build_tools:cc.bzl", "graphcc_cc_library")

graphcc_cc_library(
    name = "fragments",
    hdrs = ["instructions/fragments.h"],
    visibility = ["//tests/gpu_simulator/checks:__pkg__"],
)

# It depends on nothing but the standard library, so it shares no code with the compiler.
graphcc_cc_library(
    name = "simulator",
    srcs = glob([
        "driver/*.cc",
        "instructions/*.cc",
        "machine/*.cc",
        "ptx/*.cc",
    ]),
    hdrs = glob(["*/*.h"]),
    # A warp's instruction becomes a few of AVX2's, where its loop over the lanes allows it.
    copts = [
        "-O2",
        "-march=x86-64-v3",
        "-fno-math-errno",
        "-Wno-pass-failed",
    ],
    alwayslink = True,
)

cc_binary(
    name = "libcuda.so.1",
    additional_linker_inputs = ["driver/exports.lds"],
    linkopts = [
        "-static-libgcc",
        "-static-libstdc++",
        "-Wl,-soname,libcuda.so.1",
        "-Wl,--version-script=$(location driver/exports.lds)",
    ],
    linkshared = True,
    visibility = ["//tests:__subpackages__"],
    deps = [":simulator"],
)
