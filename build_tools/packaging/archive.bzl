"""An archive of the installed tree: the program, its libraries, and other files."""

def _archive_impl(ctx):
    arguments = ctx.actions.args()
    arguments.add_all(["-B", "-s", "-m", "build_tools.packaging.main"])
    arguments.add("--output", ctx.outputs.out)
    arguments.add("--program", ctx.file._program)
    arguments.add("--pyproject", ctx.file._pyproject)
    arguments.add_all("--glibc", ctx.attr.glibc)
    for target, move in ctx.attr.contents.items():
        source, destination = move.split(":")
        for file in target.files.to_list():
            if not file.short_path.startswith(source):
                fail("%s is not in %s" % (file.short_path, source))
            arguments.add_all("--file", [file, destination + file.short_path.removeprefix(source)])
    ctx.actions.run(
        executable = ctx.file._python,
        arguments = [arguments],
        inputs = ctx.files.contents + ctx.files._scripts + [ctx.file._program, ctx.file._pyproject],
        outputs = [ctx.outputs.out],
        mnemonic = "Archive",
    )

archive = rule(
    implementation = _archive_impl,
    attrs = {
        "contents": attr.label_keyed_string_dict(
            allow_files = True,
            doc = "Maps files to FROM:TO, which replaces the start of their paths.",
        ),
        "glibc": attr.int_list(mandatory = True, doc = "The oldest release to run on."),
        "out": attr.output(mandatory = True, doc = "NAME.whl or NAME.tar.gz."),
        "_program": attr.label(allow_single_file = True, default = "//tools:graphcc"),
        "_pyproject": attr.label(allow_single_file = True, default = "//:pyproject.toml"),
        "_python": attr.label(allow_single_file = True, default = "@toolchain//:python"),
        "_scripts": attr.label(default = ":scripts"),
    },
)
