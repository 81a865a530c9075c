"""clang-tidy as an aspect, so that Bazel runs it in parallel and caches each file's pass.

Each source file is an output group, named by its path. Asking for the group checks the file.
"""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "use_cpp_toolchain")
load("@toolchain//:prefix.bzl", "PREFIX")
load("//build_tools:compile_command.bzl", "WORKING_DIRECTORY", "compile_command")

# clang-tidy would look for Clang's own headers in its prefix, not where they were precompiled.
_RESOURCES = "-resource-dir=%s/lib/clang/21" % PREFIX

def _check(ctx, source, headers, flags, extra_inputs):
    folder = "_tidy/%s/%s/" % (ctx.label.name, source.short_path)
    database = ctx.actions.declare_file(folder + "compile_commands.json")
    ctx.actions.write(database, json.encode([{
        "arguments": compile_command(ctx, source, headers, flags + [_RESOURCES]),
        "directory": WORKING_DIRECTORY,
        "file": source.path,
    }]))
    passed = ctx.actions.declare_file(folder + "passed")
    tools = [ctx.file._clang_tidy, ctx.file._plugin, ctx.file._config]
    ctx.actions.run(
        executable = ctx.file._run_check,
        arguments = [
            passed.path,
            ctx.file._clang_tidy.path,
            "--quiet",
            "--load=" + ctx.file._plugin.path,
            "--config-file=" + ctx.file._config.path,
            "-p=" + database.dirname,
            source.path,
        ],
        inputs = depset([source, database] + tools + extra_inputs, transitive = [headers.headers]),
        outputs = [passed],
        mnemonic = "ClangTidy",
        progress_message = "Checking " + source.short_path,
    )
    return depset([passed])

def _clang_tidy_impl(target, ctx):
    if ctx.rule.kind != "cc_library":  # The macros in cc.bzl put every source file in one.
        return []
    attributes = ctx.rule.attr
    headers = cc_common.merge_compilation_contexts(compilation_contexts = [
        library[CcInfo].compilation_context
        for library in [target] + attributes.implementation_deps
    ])
    flags = [
        ctx.expand_location(flag, attributes.additional_compiler_inputs)
        for flag in attributes.copts
    ] + ["-D" + word for define in attributes.local_defines for word in ctx.tokenize(define)]
    extra_inputs = ctx.rule.files.additional_compiler_inputs
    return [OutputGroupInfo(**{
        source.short_path: _check(ctx, source, headers, flags, extra_inputs)
        for source in ctx.rule.files.srcs
        if source.is_source and source.extension == "cc"
    })]

clang_tidy = aspect(
    implementation = _clang_tidy_impl,
    attrs = {
        "_clang_tidy": attr.label(default = "@clang_tidy//:clang-tidy", allow_single_file = True),
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
        "_plugin": attr.label(default = "@clang_tidy//:plugin", allow_single_file = True),
        "_run_check": attr.label(default = ":run_check.sh", allow_single_file = True),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
