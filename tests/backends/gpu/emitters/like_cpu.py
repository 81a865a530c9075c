"""Runs a StableHLO file on the GPU and on the CPU, and compares. Its inputs are small integers."""

import re
import sys
from pathlib import Path

import numpy as np

from tests.hlo.transforms.expand.algorithms.programs import run

TYPES = {"f16": "f2", "f32": "f4", "f64": "f8", "i8": "i1", "i16": "i2", "i32": "i4", "i1": "?"}


def inputs_of(text):
    rng = np.random.default_rng(0)
    arguments = re.search(r"@main\((.*?)\)\s*->", text, re.DOTALL)[1]
    for sizes, element in re.findall(r"tensor<((?:\d+x)*)(\w+)>", arguments):
        shape = [int(size) for size in sizes.split("x")[:-1]]
        yield rng.integers(-4, 5, shape).astype(TYPES[element])


model = Path(sys.argv[1]).read_text()
inputs = list(inputs_of(model))
for actual, expected in zip(run(model, inputs, "cuda"), run(model, inputs, "cpu"), strict=True):
    np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-6)
