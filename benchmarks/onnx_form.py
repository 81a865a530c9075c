"""The ONNX models, with the results that ONNX Runtime gives at its default settings."""

from __future__ import annotations

import dataclasses
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from benchmarks import cache
from benchmarks.commands import BenchmarkError
from benchmarks.form import Array, Form, read_arrays
from build_tools.configure.environments import PYTORCH, ROOT


def exported(name: str) -> Path:
    """The folder of a model of benchmarks/pytorch/export.py."""

    def export(folder: Path) -> None:
        PYTORCH.install()
        print(f"Exporting {name}", file=sys.stderr)
        command = [str(PYTORCH.program("python")), "-m", "benchmarks.pytorch.export", name]
        if subprocess.run([*command, folder], cwd=ROOT, stdout=sys.stderr).returncode != 0:
            raise BenchmarkError("could not be downloaded and exported")

    return cache.made_once(cache.FOLDER / "onnx" / name, export)


def built(name: str, layers: Any, inputs: list[Array]) -> Path:
    """The folder of a perceptron with these layers or, with none, of the inputs' product."""
    return cache.made_once(cache.FOLDER / "onnx" / name, partial(_build, layers, inputs))


def onnx_form(folder: Path) -> Form:
    model = folder / "model.onnx"
    arrays = read_arrays(folder / "inputs.npz")
    graph = onnx.load(model, load_external_data=False).graph
    inputs = {value.name: arrays[value.name] for value in graph.input}

    def evaluate(results: Path) -> None:
        np.savez(results / "expected.npz", *onnxruntime.InferenceSession(model).run(None, inputs))

    results = cache.made_once(folder / f"reference-{onnxruntime.__version__}", evaluate)
    return Form("ONNX", model, inputs, list(read_arrays(results / "expected.npz").values()))


def with_fixed_shapes(form: Form) -> Form:
    """Every system then knows the shapes, from one and the same file."""
    model = onnx.load(form.model, load_external_data=False)
    if all(dim.dim_value for value in model.graph.input for dim in _dimensions(value)):
        return form

    def fix(folder: Path) -> None:
        values = [*model.graph.input, *model.graph.output]
        for value, array in zip(values, [*form.inputs.values(), *form.expected], strict=True):
            for dim, size in zip(_dimensions(value), array.shape, strict=True):
                dim.dim_value = size
        onnx.load_external_data_for_model(model, str(form.folder))
        onnx.save(model, folder / "model.onnx")

    folder = cache.made_once(form.folder / "fixed", fix)
    return dataclasses.replace(form, model=folder / "model.onnx")


def _dimensions(value: onnx.ValueInfoProto) -> Any:
    return value.type.tensor_type.shape.dim


def _perceptron(layers: Any) -> tuple[list[onnx.NodeProto], dict[str, Array]]:
    nodes = []
    weights: dict[str, Array] = {}
    for i, layer in enumerate(layers):
        weights |= {f"kernel{i}": layer["kernel"], f"bias{i}": layer["bias"]}
        nodes.append(helper.make_node("Gemm", [f"x{i}", f"kernel{i}", f"bias{i}"], [f"y{i}"]))
        nodes.append(helper.make_node("Relu", [f"y{i}"], [f"x{i + 1}"]))
    return nodes[:-1], weights


def _build(layers: Any, arrays: list[Array], folder: Path) -> None:
    product = [helper.make_node("MatMul", ["x0", "x1"], ["y"])]
    nodes, weights = _perceptron(layers) if layers else (product, {})
    inputs: dict[str, Any] = {f"x{i}": array for i, array in enumerate(arrays)}
    shape = (len(arrays[0]), (inputs | weights)[nodes[-1].input[1]].shape[1])
    real = onnx.TensorProto.FLOAT
    graph = helper.make_graph(
        nodes,
        "main",
        [helper.make_tensor_value_info(name, real, array.shape) for name, array in inputs.items()],
        [helper.make_tensor_value_info(nodes[-1].output[0], real, shape)],
        [numpy_helper.from_array(array, name) for name, array in weights.items()],
    )
    model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 20)])
    onnx.save(model, folder / "model.onnx")
    np.savez(folder / "inputs.npz", **inputs)
