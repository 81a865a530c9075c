"""Writes two models with the same weights, and an input and an output for each of their entries.

All values are small integers, so any order of summation gives the same bits.
"""

import sys
from pathlib import Path

import numpy as np

width, hidden = map(int, sys.argv[1:])
random = np.random.default_rng(0)
up, down = random.integers(-2, 3, (2, width, hidden))
Path("weight_bytes").write_text(str(4 * (up.size + down.size)))


def write(name, rows, activation):
    values = [", ".join(map(str, weight.flat)) for weight in (up, down)]
    Path(f"{name}.onnx").write_text(f"""<ir_version: 10, opset_import: ["" : 21]>
    main (float[{rows}, {width}] x) => (float[{rows}, {width}] y)
    <float[{width}, {hidden}] up = {{{values[0]}}},
     float[{width}, {hidden}] down = {{{values[1]}}}> {{
      hidden = MatMul(x, up)
      active = {activation}(hidden)
      columns = Transpose(active)
      product = MatMul(down, columns)
      y = Transpose(product)
    }}""")


write("prefill", "length", "Relu")
write("decode", "batch", "Abs")
for entry, rows, activation in [
    ("prefill_length7", 7, lambda x: np.maximum(x, 0)),
    ("prefill_length50", 50, lambda x: np.maximum(x, 0)),
    ("decode", 1, np.abs),
]:
    x = random.integers(-2, 3, (rows, width)).astype(np.float32)
    x.tofile(f"{entry}.in")
    np.save(entry, x)
    (activation(x @ up) @ down.T).astype(np.float32).tofile(f"{entry}.out")
