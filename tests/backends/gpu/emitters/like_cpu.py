"""Runs a StableHLO file on the GPU and on the CPU, and compares. Its inputs are small integers."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

TYPES = {"f16": "f2", "f32": "f4", "f64": "f8", "i8": "i1", "i16": "i2", "i32": "i4", "i1": "?"}


def inputs_of(text):
    rng = np.random.default_rng(0)
    arguments = re.search(r"@main\((.*?)\)\s*->", text, re.DOTALL)[1]
    for sizes, element in re.findall(r"tensor<((?:\d+x)*)(\w+)>", arguments):
        shape = [int(size) for size in sizes.split("x")[:-1]]
        yield rng.integers(-4, 5, shape).astype(TYPES[element])


def run(model, folder, backend):
    files = ["--inputs", folder / "in.npz", "--outputs", folder / f"{backend}.npz"]
    subprocess.run(["graphcc", "run", model, "--backend", backend, *files], check=True)
    return np.load(folder / f"{backend}.npz")


with tempfile.TemporaryDirectory() as name:
    model, folder = Path(sys.argv[1]), Path(name)
    np.savez(folder / "in.npz", *inputs_of(model.read_text()))
    actual, expected = run(model, folder, "cuda"), run(model, folder, "cpu")
    for key, array in expected.items():
        np.testing.assert_allclose(actual[key], array, rtol=1e-5, atol=1e-6, err_msg=key)
