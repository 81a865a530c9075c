"""IREE's LLVM CPU backend as a peer. It gets the JAX form."""

from __future__ import annotations

import importlib.metadata
import sys
from functools import partial
from pathlib import Path
from typing import Any

import iree.runtime

from benchmarks import cache, commands
from benchmarks.commands import BenchmarkError
from benchmarks.form import Array, Form
from benchmarks.systems.system import Candidate, Program, Task

_TOOLS = Path(sys.executable).parent
_COMMON_FLAGS = [
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-llvmcpu-target-cpu=host",
    "--iree-opt-level=O3",
    "--iree-input-demote-f64-to-f32=false",
]
# --iree-opt-data-tiling is no faster, and fails on attention. Nor does im2col help convolutions.
_DATA_TILING = ["--iree-opt-experimental-early-data-tiling", "--iree-llvmcpu-enable-ukernels=all"]
_LARGER_STACK = ["--iree-llvmcpu-stack-allocation-limit=131072"]  # For the rows of a softmax.


def candidates(task: Task) -> list[Candidate]:
    settings = {}
    if "dot_general" in task.primitives:
        stack = _LARGER_STACK if "exp" in task.primitives else []
        settings["O3, early data tiling"] = _DATA_TILING + stack
    # Packing pays for large products, but may not for those inside a loop.
    if "scan" in task.primitives or not settings:
        settings["O3"] = []
    form = task.forms[0]
    return [
        Candidate(form, name, partial(_build, task, form, _COMMON_FLAGS + flags), flags)
        for name, flags in settings.items()
    ]


def _without_lapack(task: Task, form: Form, folder: Path) -> Path:
    if not task.primitives & {"lu", "cholesky"}:
        return form.model
    # For any platform but the CPU, JAX writes these as plain ops.
    traced = task.workload.with_constant_weights().trace(*task.workload.inputs)
    source = folder / "source.mlir"
    source.write_text(traced.lower(lowering_platforms=("iree",)).as_text())
    return source


def _compile(task: Task, form: Form, flags: list[str], folder: Path) -> dict[str, Any]:
    """A failure is recorded too, since it may have taken minutes."""
    try:
        source, module = _without_lapack(task, form, folder), folder / "model.vmfb"
        usage = commands.run_measured(_TOOLS / "iree-compile", source, *flags, "-o", module)
        return {"usage": usage}
    except BenchmarkError as error:
        return {"failure": str(error)}


def _device(cores: list[int]) -> Any:
    if len(cores) == 1:
        return iree.runtime.get_device("local-sync")
    iree.runtime.flags.parse_flags(f"--task_topology_cpu_ids={','.join(map(str, cores))}")
    return iree.runtime.get_device("local-task")


def _build(task: Task, form: Form, flags: list[str]) -> Program:
    version = importlib.metadata.version("iree-base-compiler")
    folder = form.folder / f"iree-{cache.digest(version, flags)}"
    record = cache.remembered(folder, partial(_compile, task, form, flags))
    if "failure" in record:
        raise BenchmarkError(record["failure"])

    device, instance = _device(task.cores), iree.runtime.VmInstance()
    module = iree.runtime.VmModule.mmap(instance, str(folder / "model.vmfb"))
    context = iree.runtime.VmContext(
        instance, [iree.runtime.create_hal_module(instance, device), module]
    )
    entry = module.lookup_function("main")
    function = iree.runtime.FunctionInvoker(context, device, entry)
    arguments = [iree.runtime.asdevicearray(device, array) for array in form.inputs.values()]

    def outputs() -> list[Array]:
        results = function(*arguments)
        return [r.to_host() for r in (results if isinstance(results, tuple) else [results])]

    return Program(partial(function, *arguments), outputs, record["usage"])
