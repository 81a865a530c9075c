"""The node tests of the `onnx` package. It takes a while to make them, so they are kept on disk."""

import pickle
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import onnx

from build_tools.configure.environments import exclusive

Array = npt.NDArray[Any]


@dataclass(frozen=True)
class Case:
    name: str
    model: bytes
    is_numeric: bool  # Whether all inputs and outputs are tensors of numbers. Only then has it any.
    inputs: list[Array]
    outputs: list[Array]
    rtol: float
    atol: float


def _is_numeric(port: onnx.ValueInfoProto) -> bool:
    return port.type.tensor_type.elem_type not in (0, onnx.TensorProto.STRING)


def _arrays(values: list[Any]) -> list[Array]:
    return [
        onnx.numpy_helper.to_array(each) if isinstance(each, onnx.TensorProto) else np.asarray(each)
        for each in values
    ]


def _generate() -> list[Case]:
    from onnx.backend.test.loader import load_model_tests

    with warnings.catch_warnings(action="ignore"):
        tests = load_model_tests(kind="node")
    cases = []
    for test in tests:
        graph = test.model.graph
        is_numeric = all(map(_is_numeric, [*graph.input, *graph.output]))
        inputs, outputs = map(_arrays, test.data_sets[0] if is_numeric else ([], []))
        model = test.model.SerializeToString()
        name = test.name.removeprefix("test_")
        cases.append(Case(name, model, is_numeric, inputs, outputs, test.rtol, test.atol))
    return sorted(cases, key=lambda case: case.name)


def load(folder: Path) -> list[Case]:
    file = folder / f"onnx-{onnx.__version__}-numpy-{np.__version__}.pickle"
    with exclusive(file.with_suffix(".lock")):
        if not file.exists():
            file.with_suffix(".part").write_bytes(pickle.dumps(_generate()))
            file.with_suffix(".part").rename(file)
    cases: list[Case] = pickle.loads(file.read_bytes())
    return cases
