"""The rule behind graphcc_library: one run of `graphcc compile`."""

load(":targets.bzl", "default_cpus")

# The rule must know these flags' values, so each comes from an attribute.
_ATTRIBUTE_OF_FLAG = {
    "--backend": "backend",
    "--cpu": "cpus",
    "--name": "prefix",
    "--ops": "ops",
    "--output": "name",
    "--ptxas": "ptxas",
    "--target": "target",
    "--weights": "weights",
    "-o": "name",
}

def _model_path(model):
    files = model.files.to_list()
    for file in files:
        if file.basename in ("saved_model.pb", "saved_model.pbtxt"):
            return file.dirname or "."
    if len(files) != 1:
        fail("%s must be one file, or the files of a SavedModel: list others in `data`" % model.label)
    return files[0].path

def _expanded_flag(ctx, flag):
    name = flag.partition("=")[0]
    if name in _ATTRIBUTE_OF_FLAG:
        fail("`flags` may not hold %s: set `%s`" % (name, _ATTRIBUTE_OF_FLAG[name]))
    flag = ctx.expand_location(flag, ctx.attr.data)

    # Bazel quotes a path with spaces for a shell, and there is none.
    for file in ctx.files.data:
        for path in (file.path, "./" + file.path):
            flag = flag.replace("'%s'" % path, path)
    return flag

def _arguments(ctx):
    arguments = ctx.actions.args().add("compile")
    paths = [_model_path(model) for model in ctx.attr.models]
    entries = [name + "=" + paths[int(index)] for name, index in ctx.attr.entries.items()]
    arguments.add_all(entries or paths)
    arguments.add("-o", ctx.outputs.object)
    arguments.add("--backend", ctx.attr.backend)
    arguments.add("--target", ctx.attr.target)
    cpus = ctx.attr.cpus or default_cpus(ctx.attr.target, ctx.attr.backend)
    arguments.add_joined("--cpu", cpus, join_with = ",")
    arguments.add_all(ctx.files.ops, format_each = "--ops=%s")
    if ctx.attr.prefix:
        arguments.add("--name", ctx.attr.prefix)
    if ctx.outputs.weights:
        arguments.add("--weights", ctx.outputs.weights)
    if ctx.attr.ptxas:
        arguments.add("--ptxas", ctx.executable.ptxas, format = "./%s")
    elif ctx.attr.backend == "cuda":
        arguments.add("--ptxas=none")
    return arguments.add_all([_expanded_flag(ctx, flag) for flag in ctx.attr.flags])

def _system_libraries(ctx):
    """Before 2.34, glibc keeps threads and dlopen in libraries of their own."""
    flags = []
    if "linux" in ctx.attr.target:
        flags = ["-pthread"] + (["-ldl"] if ctx.attr.backend == "cuda" else [])
    libraries = cc_common.create_linker_input(owner = ctx.label, user_link_flags = depset(flags))
    return CcInfo(
        linking_context = cc_common.create_linking_context(linker_inputs = depset([libraries])),
    )

def _graphcc_compile_impl(ctx):
    weights = [ctx.outputs.weights] if ctx.outputs.weights else []
    ctx.actions.run(
        executable = ctx.executable._graphcc,
        arguments = [_arguments(ctx)],
        inputs = ctx.files.models + ctx.files.ops + ctx.files.data,
        outputs = [ctx.outputs.object, ctx.outputs.header] + weights,
        # The program looks for its libraries beside its own path, not in a runfiles tree.
        tools = [ctx.attr._graphcc[DefaultInfo].default_runfiles.files] +
                ([ctx.executable.ptxas] if ctx.attr.ptxas else []),
        mnemonic = "GraphccCompile",
        progress_message = "Compiling model %{output}",
    )
    return [DefaultInfo(runfiles = ctx.runfiles(weights)), _system_libraries(ctx)]

graphcc_compile = rule(
    implementation = _graphcc_compile_impl,
    attrs = {
        "backend": attr.string(mandatory = True, values = ["cpu", "cuda"]),
        "cpus": attr.string_list(),
        "data": attr.label_list(allow_files = True),
        "entries": attr.string_dict(doc = "Maps names to positions in `models`."),
        "flags": attr.string_list(),
        "header": attr.output(mandatory = True),
        "models": attr.label_list(allow_files = True, allow_empty = False),
        "object": attr.output(mandatory = True),
        "ops": attr.label_list(allow_files = True),
        "prefix": attr.string(),
        "ptxas": attr.label(allow_files = True, executable = True, cfg = "exec"),
        "target": attr.string(mandatory = True),
        "weights": attr.output(),
        "_graphcc": attr.label(default = "//:graphcc", executable = True, cfg = "exec"),
    },
)
