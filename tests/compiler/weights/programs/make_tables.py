"""Writes tables.onnx, whose 2,048 MiB of weights are overlapping parts of a file of 16 MiB."""

from pathlib import Path

import numpy as np

COUNT, LENGTH = 128, 4 << 20

np.arange(LENGTH + 16 * COUNT, dtype=np.int32).tofile("tables.bin")
tables = ", ".join(
    f'int32[{LENGTH}] t{i} = ["location": "tables.bin", "offset": "{64 * i}", '
    f'"length": "{4 * LENGTH}"]'
    for i in range(COUNT)
)
lookups = "\n".join(f"y{i} = Gather(t{i}, x)" for i in range(COUNT))
parts = ", ".join(f"y{i}" for i in range(COUNT))
Path("tables.onnx").write_text(f"""<ir_version: 10, opset_import: ["" : 21]>
main (int32[1] x) => (int32[{COUNT}] y) <{tables}> {{
  {lookups}
  y = Concat<axis = 0>({parts})
}}""")
