"""The external repositories: all local, so that the build downloads nothing."""

# The LLVM back ends that graphcc links.
_LLVM_TARGETS = ["AArch64", "ARM", "NVPTX", "WebAssembly", "X86"]

_TOOLS = [
    "bin/clang",
    "bin/ld64.lld",
    "bin/lld-link",
    "bin/llvm-ar",
    "bin/llvm-link",
    "bin/llvm-nm",
    "bin/llvm-objdump",
    "bin/llvm-readelf",
    "bin/lit",
    "bin/mlir-tblgen",
    "bin/protoc",
    "bin/python",
    "bin/wasm-ld",
    "libexec/llvm/FileCheck",
    "libexec/llvm/count",
    "libexec/llvm/not",
    "libexec/llvm/split-file",
]

def _write_library_list(ctx, name, libraries):
    """Writes a linker script that stands for `libraries`, to keep link commands short."""
    ctx.file(name, "INPUT(\n%s\n)\n" % "\n".join(['"%s"' % path for path in sorted(libraries)]))

def _libraries(ctx, prefix, stems, extension, exclude = ()):
    return [
        str(path)
        for path in ctx.path(prefix + "/lib").readdir()
        if path.basename.startswith(stems) and
           path.basename.endswith(extension) and
           not path.basename.startswith(exclude)
    ]

def _write_llvm(ctx, prefix):
    built = ctx.execute([prefix + "/bin/llvm-config", "--targets-built"]).stdout.strip().split(" ")
    unused = [target for target in built if target not in _LLVM_TARGETS]

    # MlirOptMain defines `main`, which could take the place of gtest's and pass without a test.
    exclude = tuple(["libLLVM" + name for name in unused + ["TableGen"]] +
                    ["libMLIRTableGen", "libMLIRMlirOptMain"])
    archives = _libraries(ctx, prefix, ("libMLIR", "libLLVM"), ".a", exclude)
    _write_library_list(ctx, "mlir.ld", archives)

    # LLD initialises every back end that LLVM was built with. Empty initialisers keep the unused
    # ones out of the binary, which halves its size and its link time.
    ctx.file("unused_targets.c", "".join([
        "void LLVMInitialize%s%s(void) {}\n" % (target, part)
        for target in unused
        for part in ["Target", "TargetInfo", "TargetMC", "AsmParser", "AsmPrinter", "Disassembler"]
    ]))

def _toolchain_impl(ctx):
    prefix = ctx.getenv("GRAPHCC_TOOLCHAIN")
    if not prefix or not ctx.path(prefix + "/bin/clang").exists:
        fail("The toolchain is not installed: run ./configure.py, or use ./bazelw.")
    for tool in _TOOLS:
        ctx.symlink(prefix + "/" + tool, "bin/" + tool.split("/")[-1])
    for name, driver in [("cc", "clang"), ("c++", "clang++")]:
        script = '#!/bin/sh\nexec "%s/bin/%s" "$@"\n' % (prefix, driver)
        ctx.file("bin/" + name, script, executable = True)
    _write_llvm(ctx, prefix)
    _write_library_list(ctx, "abseil.ld", _libraries(ctx, prefix, "libabsl_", ".so"))
    ctx.file("prefix.bzl", "PREFIX = %r\n" % prefix)
    ctx.symlink(ctx.attr._build_file, "BUILD")

_toolchain = repository_rule(
    implementation = _toolchain_impl,
    attrs = {"_build_file": attr.label(default = ":toolchain.BUILD")},
)

def _stand_in_impl(ctx):
    for path, definitions in ctx.attr.files.items():
        ctx.file(path, "\n".join(definitions) + "\n")
        ctx.file(ctx.path(path).dirname.get_child("BUILD"))

_stand_in = repository_rule(
    implementation = _stand_in_impl,
    attrs = {"files": attr.string_list_dict()},
)

def _native(name):
    return "def {0}(**kwargs): native.{0}(**kwargs)".format(name)

def _ignored(name):
    return "def %s(**kwargs): pass" % name

# buildifier: disable=unnamed-macro
def graphcc_repositories():
    """Defines @toolchain, and stand-ins for the rule sets that Bazel's built-in packages load."""
    _toolchain(name = "toolchain")
    _stand_in(
        name = "rules_cc",
        files = {
            "cc/defs.bzl": [_native("cc_library"), _native("cc_toolchain"), _native("cc_toolchain_suite")],
        },
    )
    _stand_in(name = "bazel_skylib", files = {"bzl_library.bzl": [_ignored("bzl_library")]})
    _stand_in(
        name = "rules_python",
        files = {"python/defs.bzl": [_ignored("py_binary"), _ignored("py_test")]},
    )
