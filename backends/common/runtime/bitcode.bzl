"""A backend's runtime: freestanding C++ that graphcc carries as bitcode, to link into objects."""

load("//build_tools:embed.bzl", "embedded_bytes")

# Bitcode is not portable, so there is one file for each ABI. A source such as NAME_linux.cc, which
# ends in a system's name, goes only into those that list the system. "none" is the lack of one.
# No function of a runtime passes a float, so one file serves every Cortex-M.
_ABIS = {
    "aarch64-linux-gnu": struct(systems = ["linux", "posix"], flags = ["-mno-outline-atomics"]),
    "arm64-apple-macos11": struct(systems = ["macos", "posix"], flags = []),
    "thumbv6m-none-eabi": struct(systems = ["none"], flags = ["-Wno-atomic-alignment"]),
    "wasm32-unknown-unknown": struct(systems = ["none"], flags = ["-fvisibility=default"]),
    "x86_64-linux-gnu": struct(systems = ["linux", "posix"], flags = []),
    "x86_64-windows-gnu": struct(systems = ["windows"], flags = []),
}

_SYSTEMS = [system for abi in _ABIS.values() for system in abi.systems]

ALL_ABIS = _ABIS.keys()

_LINUX_ABIS = [abi for abi in _ABIS if "linux" in _ABIS[abi].systems]

_FLAGS = [
    "--no-default-config",
    "-std=c++20",
    "-O2",
    "-Wall",
    "-Wextra",
    "-Werror",
    "-I.",
    "-fdebug-compilation-dir=.",  # Or Windows' bitcode names the sandbox.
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

_COMMON_SOURCES = [
    "//backends/common/runtime:model.cc",
    "//backends/common/runtime/weights:mapping_none.cc",
    "//backends/common/runtime/weights:mapping_posix.cc",
    "//backends/common/runtime/weights:mapping_windows.cc",
    "//backends/common/runtime/weights:weights.cc",
]

_COMMON_HEADERS = [
    "//backends/common/abi:kernel.h",
    "//backends/common/abi:types.h",
    "//backends/common/runtime:checks.h",
    "//backends/common/runtime:kernel_host.h",
    "//backends/common/runtime/weights:checksum.h",
    "//backends/common/runtime/weights:header.h",
    "//backends/common/runtime/weights:mapping.h",
]

# What runtime_bitcode writes by default.
BITCODE_INCLUDES = [abi + ".inc" for abi in _LINUX_ABIS]

def _belongs(source, abi):
    ending = source.removesuffix(".cc").split("_")[-1]
    return ending in _ABIS[abi].systems or ending not in _SYSTEMS

def runtime_bitcode(name, srcs, hdrs, abis = _LINUX_ABIS):
    """Writes ABI.inc for each ABI: the bytes of `srcs` and of the common functions.

    Args:
      name: The prefix of the intermediate targets.
      srcs: The runtime's C++ files.
      hdrs: What they include, apart from the common headers.
      abis: Some of ALL_ABIS.
    """
    for abi in abis:
        parts = []
        for source in srcs + _COMMON_SOURCES:
            if not _belongs(source, abi):
                continue
            part = "%s_%s_%s" % (name, abi, source.split(":")[-1])
            parts.append(part)
            native.genrule(
                name = part,
                srcs = [source] + hdrs + _COMMON_HEADERS,
                outs = [part + ".bc"],
                cmd = "$(location @toolchain//:clang) --target=%s %s -c $(location %s) -o $@" %
                      (abi, " ".join(_FLAGS + _ABIS[abi].flags), source),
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
