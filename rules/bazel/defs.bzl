"""graphcc_library: a model as a C library."""

load(":compile.bzl", "graphcc_compile")
load(":targets.bzl", "platform_triple")

_COMMON_ATTRIBUTES = [
    "compatible_with",
    "exec_compatible_with",
    "exec_properties",
    "tags",
    "target_compatible_with",
    "testonly",
    "visibility",
]

def graphcc_library(
        name,
        model = None,
        entries = {},
        data = [],
        ops = [],
        flags = [],
        prefix = None,
        backend = "cpu",
        target = None,
        cpus = [],
        ptxas = None,
        weights = None,
        deps = [],
        **kwargs):
    """Compiles a model to a cc_library whose header is NAME.h, in this package.

    Args:
      name: The library.
      model: The model's file, or a target with the files of a SavedModel.
      entries: In place of `model`, several of them, by the names of their entries.
      data: Other files that the compiler reads, such as ONNX's external data.
      ops: Definitions of custom ops.
      flags: More arguments for `graphcc compile`. $(location) finds the files of `data`.
      prefix: The prefix of every symbol. Default: `name`, made into an identifier.
      backend: "cpu" or "cuda".
      target: A triple. Default: that of the target platform.
      cpus: The processors among which the object picks when it runs. Default: a portable list.
      ptxas: The program that makes cubins. Without it, the object holds only PTX.
      weights: A file to write the weights to, in place of the object. It is among the runfiles.
      deps: Libraries that the object calls: the kernels of custom ops.
      **kwargs: Other attributes of the cc_library.
    """
    if bool(model) == bool(entries):
        fail("graphcc_library %s needs one of `model` and `entries`" % name)

    # Entries may share a model, as two signatures of a SavedModel do, and a label may not repeat.
    models = depset(entries.values()).to_list() or [model]
    graphcc_compile(
        name = name + ".compile",
        models = models,
        entries = {entry: str(models.index(label)) for entry, label in entries.items()},
        data = data,
        ops = ops,
        flags = flags,
        prefix = prefix,
        backend = backend,
        target = target or platform_triple(),
        cpus = cpus,
        ptxas = ptxas,
        object = name + ".o",
        header = name + ".h",
        weights = weights,
        **{key: kwargs[key] for key in _COMMON_ATTRIBUTES if key in kwargs}
    )
    native.cc_library(
        name = name,
        srcs = [name + ".o"],
        hdrs = [name + ".h"],
        deps = deps + [name + ".compile"],
        **({"linkstatic": True} | kwargs)
    )
