# RUN: python %s %t.mlir
# RUN: graphcc compile %t.mlir --emit hlo --name m --target x86_64-linux-gnu --cpu x86-64-v3 -o - \
# RUN:   | FileCheck %s

# A small matrix is one stream of wide panels, and a large one several of narrow ones.
# CHECK-DAG: hlo.packed_dot {{.+}} (tensor<1x67xf32>, tensor<2x67x64xf32>)
# CHECK-DAG: hlo.packed_dot {{.+}} (tensor<1x200xf32>, tensor<8x200x16xf32>)
"""Products of few rows, some with so few columns that their steps take turns among several sums."""

import numpy as np

from tests.backends.cpu.harness import run, tensor

SIZES = [(1, 67, 128), (1, 200, 128), (1, 303, 10), (2, 301, 7), (3, 150, 5), (1, 130, 27)]
RNG = np.random.default_rng(0)
WEIGHTS = [RNG.integers(-9, 9, (k, n)).astype(np.float32) for _, k, n in SIZES]

arguments = ", ".join(f"%x{i}: {tensor(m, k)}" for i, (m, k, _) in enumerate(SIZES))
results = ", ".join(tensor(m, n) for m, _, n in SIZES)
model = f"func.func @main({arguments}) -> ({results}) {{\n"
for i, (m, k, n) in enumerate(SIZES):
    model += f"%w{i} = stablehlo.constant dense<{WEIGHTS[i].tolist()}> : {tensor(k, n)}\n"
    model += f"%y{i} = stablehlo.dot_general %x{i}, %w{i}, contracting_dims = [1] x [0]\n"
    model += f"  : ({tensor(m, k)}, {tensor(k, n)}) -> {tensor(m, n)}\n"
model += f"return {', '.join(f'%y{i}' for i in range(len(SIZES)))} : {results} }}"

inputs = [RNG.integers(-9, 9, (m, k)).astype(np.float32) for m, k, _ in SIZES]
for x, w, y in zip(inputs, WEIGHTS, run(model, inputs), strict=True):
    np.testing.assert_array_equal(y, x @ w)
