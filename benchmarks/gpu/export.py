"""Exports workloads from JAX for the CUDA platform, as cases."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import jax
import numpy as np

from benchmarks import cache
from benchmarks.gpu import workloads
from benchmarks.gpu.workloads import Entry
from benchmarks.workloads.workload import Workload

_MODEL = "model.mlirbc"


def small_case(name: str) -> Path:
    """Has inputs, and the results that XLA gives for them on the CPU."""
    entry = workloads.CATALOG[name]
    rng = np.random.default_rng(0)
    workload = entry.small(rng)

    def draw(leaf: Any) -> Any:
        is_noise = isinstance(leaf, workloads.Noise)
        return rng.standard_normal(leaf.shape).astype(leaf.dtype) if is_noise else leaf

    def fill(folder: Path) -> None:
        arguments = jax.tree.map(draw, (workload.weights, *workload.inputs))
        with entry.settings():
            outputs = jax.device_get(jax.tree.leaves(jax.jit(workload.function)(*arguments)))
        np.savez(folder / "inputs.npz", *jax.tree.leaves(arguments))
        np.savez(folder / "expected.npz", *outputs)
        scale = min(float(np.abs(output).max()) for output in outputs)
        _export(entry, workload, folder, rtol=0, atol=entry.tolerance * scale)

    return cache.made_once(_folder(f"{name}-small"), fill)


def full_size_case(name: str) -> Path:
    """Has only the model. Its weights are arguments, so that they need not travel."""
    entry = workloads.CATALOG[name]
    return cache.made_once(
        _folder(name), lambda folder: _export(entry, entry.full(np.random.default_rng(0)), folder)
    )


def _folder(name: str) -> Path:
    here = Path(__file__)
    sources = [here, Path(workloads.__file__), *sorted(here.parents[1].glob("workloads/*.py"))]
    key = cache.digest(jax.__version__, [source.read_bytes() for source in sources])
    return cache.FOLDER / "gpu" / f"{name}-{key}"


def _export(entry: Entry, workload: Workload, folder: Path, **tolerances: float) -> None:
    with entry.settings():
        exporter = jax.export.export(jax.jit(workload.function), platforms=["cuda"])
        exported = exporter(workload.weights, *workload.inputs)
    (folder / _MODEL).write_bytes(exported.mlir_module_serialized)
    flags = ["--allow-tf32"] if entry.precision == "tf32" else []
    (folder / "case.json").write_text(
        json.dumps({"models": [_MODEL], "flags": flags, **tolerances})
    )
