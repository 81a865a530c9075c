"""Builds the kernels of a definition, and runs models with them."""

import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np

HERE = Path(__file__).parent.absolute()


class CustomOpsTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def call(self, *words: str | Path, status: int = 0) -> str:
        result = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stderr if status else result.stdout

    def run_model(self, model: Path, *inputs: Any) -> tuple[list[str], list[Any]]:
        """Gives the lines that Describe prints, and the outputs."""
        ops = f"--ops={HERE / 'ops.pbtxt'}"
        if not (self.folder / "kernels.so").exists():
            self.call("graphcc", "gen-ops", ops, "--header=ops.h")
            self.call("cc", "-shared", "-fPIC", "-I.", HERE / "kernels.c", "-o", "kernels.so")
        np.savez(self.folder / "in.npz", *inputs)
        files = ["--kernels=./kernels.so", "--inputs=in.npz", "--outputs=out.npz"]
        printed = self.call("graphcc", "run", model, ops, *files)
        with np.load(self.folder / "out.npz") as outputs:
            return printed.splitlines(), [output.tolist() for output in outputs.values()]
