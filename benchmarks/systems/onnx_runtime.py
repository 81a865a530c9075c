"""ONNX Runtime's CPU provider as a peer."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime
from onnxruntime.transformers import optimizer

from benchmarks import cache
from benchmarks.form import Array, Form
from benchmarks.systems.system import Candidate, Program, Task


def candidates(task: Task) -> list[Candidate]:
    # Without a softmax there is no attention to fuse.
    settings = {"all optimisations": False}
    if "exp" in task.primitives:
        settings["transformer optimiser"] = True
    return [
        Candidate(form, name, partial(_build, form, len(task.cores), fuse_attention))
        for form in task.forms
        if form.frontend == "ONNX"
        for name, fuse_attention in settings.items()
    ]


def _with_fused_attention(form: Form) -> Path:
    def optimise(folder: Path) -> None:
        model = optimizer.optimize_model(str(form.model), model_type="bert", opt_level=0)
        model.save_model_to_file(str(folder / "model.onnx"))

    folder = form.folder / f"optimised-{onnxruntime.__version__}"
    return cache.made_once(folder, optimise) / "model.onnx"


def _build(form: Form, threads: int, fuse_attention: bool) -> Program:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
    options.intra_op_num_threads = threads
    model = _with_fused_attention(form) if fuse_attention else form.model
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    binding = session.io_binding()
    for name, array in form.inputs.items():
        binding.bind_cpu_input(name, array)
    buffers = [np.zeros_like(array) for array in form.expected]
    for output, buffer in zip(session.get_outputs(), buffers, strict=True):
        binding.bind_output(output.name, "cpu", 0, buffer.dtype, buffer.shape, buffer.ctypes.data)

    def run() -> list[Array]:
        session.run_with_iobinding(binding)
        return buffers

    return Program(run, run)
