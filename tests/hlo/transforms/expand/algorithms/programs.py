"""Runs many independent ops as one program, and hands each op's results to its own check."""

import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

type Array = npt.NDArray[Any]
type Check = Callable[..., None]

BACKENDS = ["interpreter", "cpu"]


def type_of(array: Array) -> str:
    kind, bits = array.dtype.kind, 8 * array.itemsize
    element = {"b": "i1", "c": f"complex<f{bits // 2}>", "u": f"ui{bits}"}.get(
        kind, f"{kind}{bits}"
    )
    return f"tensor<{''.join(f'{size}x' for size in array.shape)}{element}>"


def normal(shape: Sequence[int], dtype: npt.DTypeLike, seed: int = 0) -> Array:
    real, imag = np.random.default_rng([seed, *shape]).normal(size=(2, *shape))
    return np.asarray(real + 1j * imag if np.dtype(dtype).kind == "c" else real, dtype)


def run(text: str, inputs: Sequence[Array], backend: str) -> list[Array]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.mlir").write_text(text)
        np.savez(Path(folder, "in.npz"), *inputs)
        files = ["model.mlir", "--inputs", "in.npz", "--outputs", "out.npz"]
        command = ["graphcc", "run", *files, "--backend", *backend.split(), "--verify"]
        subprocess.run(command, cwd=folder, check=True)
        with np.load(Path(folder, "out.npz")) as outputs:
            return [outputs[name] for name in outputs.files]


class Program:
    def __init__(self) -> None:
        self._inputs: list[Array] = []
        self._outputs: dict[str, str] = {}
        self._ops: list[tuple[str, int, Check]] = []

    def op(
        self,
        name: str,
        attributes: str,
        operands: list[Array],
        results: list[Array],
        check: Check,
        region: str = "",
    ) -> None:
        """Adds an op whose results have the shapes and types of `results`."""
        arguments = ", ".join(f"%arg{len(self._inputs) + i}" for i in range(len(operands)))
        self._inputs += operands
        value = f"%{len(self._ops)}"
        self._outputs |= {f"{value}#{i}": type_of(result) for i, result in enumerate(results)}
        regions = f"({{{region}}}) " if region else ""
        line = (
            f'{value}:{len(results)} = "stablehlo.{name}"({arguments}) {regions}{{{attributes}}}'
            f" : ({', '.join(map(type_of, operands))}) -> ({', '.join(map(type_of, results))})"
        )
        self._ops.append((line, len(results), check))

    def call(
        self, target: str, options: str, operands: list[Array], results: list[Array], check: Check
    ) -> None:
        attributes = f'call_target_name = "{target}", mhlo.backend_config = {{{options}}}'
        self.op("custom_call", attributes, operands, results, check)

    def text(self) -> str:
        arguments = ", ".join(f"%arg{i}: {type_of(x)}" for i, x in enumerate(self._inputs))
        types = ", ".join(self._outputs.values())
        lines = [line for line, _, _ in self._ops]
        ending = f"return {', '.join(self._outputs)} : {types}"
        return "\n".join([f"func.func @main({arguments}) -> ({types}) {{", *lines, ending, "}"])

    def check(self, backends: Sequence[str] = BACKENDS) -> None:
        """A backend may be followed by flags."""
        for backend in backends:
            outputs = iter(run(self.text(), self._inputs, backend))
            for line, count, check in self._ops:
                try:
                    check(*[next(outputs) for _ in range(count)])
                except AssertionError as error:
                    error.add_note(f"{backend}: {line}")
                    raise


def assert_same_bits(expected: Sequence[Array], *actual: Array) -> None:
    for x, y in zip(actual, expected, strict=True):
        np.testing.assert_array_equal(x.view(f"u{x.itemsize}"), y.view(f"u{y.itemsize}"))


def assert_close(actual: Array, expected: Array, axes: tuple[int, ...] | None = None) -> None:
    """Allows 32 roundings of the largest element, over `axes` or over the whole."""
    scale = np.nanmax(np.abs(expected), axes, keepdims=True, initial=0)
    scale = np.where(scale == 0, 1, scale)
    np.testing.assert_allclose(
        actual / scale, expected / scale, rtol=0, atol=32 * float(np.finfo(actual.dtype).eps)
    )
