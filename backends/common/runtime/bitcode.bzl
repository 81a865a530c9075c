"""A backend's runtime: freestanding C++ that graphcc carries as bitcode, to link into objects."""

load("//build_tools:embed.bzl", "embedded_bytes")

# Bitcode is not portable, so there is one file for each ABI.
_ABIS = {
    "aarch64-linux-gnu": ["-mno-outline-atomics"],
    "x86_64-linux-gnu": [],
}

_FLAGS = [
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

_COMMON_SOURCES = ["//backends/common/runtime:model.cc"]

_COMMON_HEADERS = [
    "//backends/common/abi:kernel.h",
    "//backends/common/abi:types.h",
    "//backends/common/runtime:checks.h",
    "//backends/common/runtime:kernel_host.h",
]

BITCODE_INCLUDES = [abi + ".inc" for abi in _ABIS]

def runtime_bitcode(name, srcs, hdrs):
    """Writes BITCODE_INCLUDES: the bytes of `srcs` and of the common functions, for each ABI.

    Args:
      name: The prefix of the intermediate targets.
      srcs: The runtime's C++ files.
      hdrs: What they include, apart from the common headers.
    """
    for abi, abi_flags in _ABIS.items():
        parts = []
        for source in srcs + _COMMON_SOURCES:
            part = "%s_%s_%s" % (name, abi, source.split(":")[-1])
            parts.append(part)
            native.genrule(
                name = part,
                srcs = [source] + hdrs + _COMMON_HEADERS,
                outs = [part + ".bc"],
                cmd = "$(location @toolchain//:clang) --target=%s %s -c $(location %s) -o $@" %
                      (abi, " ".join(_FLAGS + abi_flags), source),
                tools = ["@toolchain//:clang"],
            )
        native.genrule(
            name = "%s_%s" % (name, abi),
            srcs = parts,
            outs = [abi + ".bc"],
            cmd = "$(location @toolchain//:llvm-link) $(SRCS) -o $@",
            tools = ["@toolchain//:llvm-link"],
        )
        embedded_bytes(name = abi, src = abi + ".bc")
