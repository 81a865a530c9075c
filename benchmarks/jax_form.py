"""Exports a workload from JAX, with the results that XLA gives at its default settings."""

from __future__ import annotations

import zlib
from functools import partial
from pathlib import Path

import jax
import numpy as np

from benchmarks import cache
from benchmarks.form import Form, read_arrays
from benchmarks.workloads.workload import Workload

_LARGEST_TEXT_BYTES = 1 << 20  # Of weights.


def jax_form(name: str, workload: Workload) -> Form:
    program = jax.jit(workload.function).lower(workload.weights, *workload.inputs).as_text()
    arrays = jax.tree.leaves([workload.weights, workload.inputs])
    checksums = [zlib.crc32(np.ascontiguousarray(array).data) for array in arrays]
    key = cache.digest(jax.__version__, program, checksums)
    folder = cache.made_once(cache.FOLDER / "jax" / f"{name}-{key}", partial(_export, workload))
    expected = list(read_arrays(folder / "expected.npz").values())
    return Form("JAX", next(folder.glob("model.*")), read_arrays(folder / "inputs.npz"), expected)


def _export(workload: Workload, folder: Path) -> None:
    function = workload.with_constant_weights()
    if workload.weight_bytes <= _LARGEST_TEXT_BYTES:
        text = function.lower(*workload.inputs).as_text(debug_info=True)
        (folder / "model.mlir").write_text(text)
    else:
        artifact = jax.export.export(function)(*workload.inputs).mlir_module_serialized
        (folder / "model.mlirbc").write_bytes(artifact)
    outputs = jax.jit(workload.function)(workload.weights, *workload.inputs)
    np.savez(folder / "inputs.npz", *workload.inputs)
    np.savez(folder / "expected.npz", *jax.tree.leaves(outputs))
