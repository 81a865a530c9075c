"""A test that runs one command, from the root of its runfiles, with chosen programs on PATH."""

_STANDARD_TOOLS = [
    "FileCheck",
    "c++",
    "cc",
    "count",
    "lit",
    "llvm-ar",
    "llvm-nm",
    "llvm-objdump",
    "llvm-readelf",
    "not",
    "python",
    "split-file",
]

_LAUNCHER = """#!/bin/sh
export PATH="$TEST_SRCDIR/bin:$PATH" PYTHONPATH="$PWD" PYTHONDONTWRITEBYTECODE=1 PYTHONNOUSERSITE=1
export LD_LIBRARY_PATH="$TEST_SRCDIR/lib" GRAPHCC_VERIFY=1
exec {command} "$@"
"""

def _script_test_impl(ctx):
    launcher = ctx.actions.declare_file(ctx.label.name + ".sh")
    words = ctx.attr.command + [file.short_path for file in ctx.files.srcs]
    command = " ".join(["'%s'" % word for word in words])
    ctx.actions.write(launcher, _LAUNCHER.format(command = command), is_executable = True)
    runfiles = ctx.runfiles(
        files = ctx.files.srcs + ctx.files.data,
        symlinks = {file.basename: file for file in ctx.files.root_files},
        root_symlinks = {
            "bin/" + tool.basename: tool
            for tool in ctx.files._standard_tools + ctx.files.tools
        } | {"lib/" + library.basename: library for library in ctx.files.libraries},
    )
    needed = [target[DefaultInfo].default_runfiles for target in ctx.attr.data + ctx.attr.tools]
    return DefaultInfo(executable = launcher, runfiles = runfiles.merge_all(needed))

script_test = rule(
    implementation = _script_test_impl,
    test = True,
    attrs = {
        "command": attr.string_list(mandatory = True),
        "data": attr.label_list(allow_files = True),
        "libraries": attr.label_list(allow_files = True, doc = "Appear on LD_LIBRARY_PATH."),
        "root_files": attr.label_list(allow_files = True, doc = "Appear in the working directory."),
        "srcs": attr.label_list(allow_files = True, allow_empty = False, doc = "End the command."),
        "tools": attr.label_list(allow_files = True, doc = "Appear on PATH."),
        "_standard_tools": attr.label_list(
            allow_files = True,
            default = ["@toolchain//:" + tool for tool in _STANDARD_TOOLS],
        ),
    },
)
