"""Runs models that are written in ONNX's textual syntax, or given as bytes."""

import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]


def model(graph: str, opset: int = 21) -> str:
    """`graph` is a signature and a body, and perhaps functions of the domain `local`."""
    return f'<ir_version: 10, opset_import: ["" : {opset}, "local" : 1]>\nmain {graph}'


def sample(*shape: int) -> Array:
    """Floats that all differ."""
    return np.arange(1, 1 + np.prod(shape), dtype=np.float32).reshape(shape)


class OnnxTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def graphcc(
        self, command: str, content: str | bytes, *flags: str
    ) -> subprocess.CompletedProcess[str]:
        file = self.folder / "model.onnx"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        arguments = ["graphcc", command, file.name, "--verify", *flags]
        return subprocess.run(arguments, cwd=self.folder, capture_output=True, text=True)

    def run_model(
        self, content: str | bytes, inputs: list[Any], *flags: str
    ) -> subprocess.CompletedProcess[str]:
        np.savez(self.folder / "in.npz", *inputs)
        return self.graphcc("run", content, "--inputs=in.npz", "--outputs=out.npz", *flags)

    def outputs_of(self, content: str | bytes, inputs: list[Any], *flags: str) -> dict[str, Array]:
        result = self.run_model(content, inputs, *flags)
        self.assertEqual(result.returncode, 0, result.stderr)
        with np.load(self.folder / "out.npz") as outputs:
            return dict(outputs)

    def check(
        self, content: str | bytes, inputs: list[Any], expected: list[Any], rtol: float = 0
    ) -> None:
        outputs = self.outputs_of(content, inputs)
        for (name, actual), wanted in zip(outputs.items(), expected, strict=True):
            if rtol:
                np.testing.assert_allclose(actual, wanted, rtol, err_msg=name, strict=True)
            else:
                np.testing.assert_array_equal(actual, wanted, err_msg=name, strict=True)

    def imported(self, content: str | bytes, *flags: str) -> str:
        result = self.graphcc("compile", content, "--emit=stablehlo", "-o-", *flags)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def check_refused(self, content: str | bytes, *phrases: str) -> None:
        result = self.graphcc("compile", content, "-o", "model.o")
        self.assertEqual(result.returncode, 1, result.stderr)
        for phrase in phrases:
            self.assertIn(phrase, result.stderr)
