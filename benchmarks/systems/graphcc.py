"""Compiles a model with graphcc, and calls it through its C interface."""

from __future__ import annotations

import ctypes
import hashlib
import re
import shutil
import weakref
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import cache, commands
from benchmarks.commands import BenchmarkError, Usage
from benchmarks.form import Array, Form
from benchmarks.systems.system import Candidate, Program, Task
from tools.python.graphcc._abi import Options

_CACHE_LINE = 64


def candidates(task: Task, graphcc: Path) -> list[Candidate]:
    threads = len(task.cores)
    return [Candidate(form, "", partial(_build, graphcc, form, threads)) for form in task.forms]


def _build(graphcc: Path, form: Form, threads: int) -> Program:
    def compile_into(unfinished: Path) -> Usage:
        for outdated in form.folder.glob("graphcc-*/"):
            if outdated != unfinished:
                shutil.rmtree(outdated)
        return commands.run_measured(graphcc, "compile", form.model, "-o", unfinished / "model.so")

    with graphcc.open("rb") as binary:
        folder = form.folder / f"graphcc-{hashlib.file_digest(binary, 'sha256').hexdigest()[:12]}"
    usage = cache.remembered(folder, compile_into)
    workspace = re.search(r"define model_WORKSPACE_BYTES\D+(\d+)", (folder / "model.h").read_text())
    assert workspace
    invoke = Instance(folder / "model.so", form, threads).invoke
    return Program(invoke, invoke, usage, int(workspace[1]))


class Instance:
    def __init__(self, library: Path, form: Form, threads: int) -> None:
        symbols = ctypes.CDLL(str(library))
        self._invoke = symbols.model_invoke
        handle = ctypes.c_void_p()
        options = Options(ctypes.sizeof(Options), threads)
        if status := symbols.model_create(ctypes.byref(options), ctypes.byref(handle)):
            raise BenchmarkError(f"model_create returned {status}")
        weakref.finalize(self, symbols.model_destroy, handle)

        self._inputs = [_aligned_like(array) for array in form.inputs.values()]
        for buffer, array in zip(self._inputs, form.inputs.values(), strict=True):
            buffer[...] = array
        self._outputs = [_aligned_like(array) for array in form.expected]
        self._arguments = (handle, _pointers(self._inputs), _pointers(self._outputs))

    def invoke(self) -> list[Array]:
        if status := self._invoke(*self._arguments):
            raise BenchmarkError(f"model_invoke returned {status}")
        return self._outputs


def _aligned_like(array: Array) -> Array:
    """Starts on a cache line, as XLA's buffers do. Floats start as NaN, to expose missed stores."""
    storage = np.full(array.nbytes + _CACHE_LINE, 0xFF, np.uint8)
    start = -storage.ctypes.data % _CACHE_LINE
    return storage[start : start + array.nbytes].view(array.dtype).reshape(array.shape)


def _pointers(arrays: list[Array]) -> ctypes.Array[ctypes.c_void_p]:
    return (ctypes.c_void_p * len(arrays))(*(array.ctypes.data for array in arrays))
