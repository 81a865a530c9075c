"""Runs graphcc on TensorFlow's files, in a folder of its own."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt


def f32(values: npt.ArrayLike) -> npt.NDArray[np.float32]:
    return np.array(values, np.float32)


class TensorFlowTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(Path(__file__).with_name("inputs"), self.folder, dirs_exist_ok=True)

    def write(self, name: str, content: str | bytes) -> None:
        (self.folder / name).unlink(missing_ok=True)
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def graphcc(self, words: str, status: int = 0) -> str:
        command = ["graphcc", *words.split()]
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout + result.stderr

    def check(self, words: str, inputs: dict[str, Any], expected: dict[str, Any]) -> None:
        """The outputs have these names, in this order, and exactly these types and values."""
        np.savez(self.folder / "in.npz", **inputs)
        self.graphcc(f"run {words} --inputs in.npz --outputs out.npz")
        with np.load(self.folder / "out.npz") as outputs:
            self.assertEqual(list(outputs), list(expected))
            for name, wanted in expected.items():
                np.testing.assert_array_equal(outputs[name], wanted, err_msg=name, strict=True)

    def check_shown(self, words: str, *phrases: str, status: int = 0) -> None:
        text = self.graphcc(f"inspect {words}", status)
        for phrase in phrases:
            self.assertIn(phrase, text)

    def check_refused(self, words: str, *phrases: str) -> None:
        self.check_shown(words, *phrases, status=1)
