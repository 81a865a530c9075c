"""Runs a lit test's model. The script's argument names a file that keeps it, for FileCheck."""

import subprocess
import sys
from pathlib import Path

import numpy as np


def tensor(*shape):
    return f"tensor<{'x'.join(map(str, shape))}xf32>"


def run(model, inputs, *flags):
    path = sys.argv[1]
    Path(path).write_text(model)
    np.savez(f"{path}.in.npz", *inputs)
    files = ["--inputs", f"{path}.in.npz", "--outputs", f"{path}.out.npz"]
    subprocess.run(["graphcc", "run", path, *files, *flags], check=True)
    return np.load(f"{path}.out.npz").values()
