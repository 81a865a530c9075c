# RUN: python %s model > %t.mlir
# RUN: python %s inputs %t.in.npz
# RUN: graphcc compile %t.mlir --emit hlo --name m --target x86_64-linux-gnu --cpu x86-64-v3 -o - \
# RUN:   | FileCheck %s
# RUN: graphcc run %t.mlir --inputs %t.in.npz --outputs %t.out.npz
# RUN: python %s check %t.in.npz %t.out.npz

# A small matrix is one stream of wide panels, and a large one several of narrow ones.
# CHECK-DAG: hlo.packed_dot {{.+}} (tensor<1x67xf32>, tensor<2x67x64xf32>)
# CHECK-DAG: hlo.packed_dot {{.+}} (tensor<1x200xf32>, tensor<8x200x16xf32>)
"""Products of few rows, some with so few columns that their steps take turns among several sums."""

import sys

import numpy as np

SIZES = [(1, 67, 128), (1, 200, 128), (1, 303, 10), (2, 301, 7), (3, 150, 5), (1, 130, 27)]
RNG = np.random.default_rng(0)
WEIGHTS = [RNG.integers(-9, 9, (k, n)).astype(np.float32) for _, k, n in SIZES]


def tensor(rows, columns):
    return f"tensor<{rows}x{columns}xf32>"


if sys.argv[1] == "model":
    arguments = ", ".join(f"%x{i}: {tensor(m, k)}" for i, (m, k, _) in enumerate(SIZES))
    results = ", ".join(tensor(m, n) for m, _, n in SIZES)
    print(f"func.func @main({arguments}) -> ({results}) {{")
    for i, (m, k, n) in enumerate(SIZES):
        print(f"%w{i} = stablehlo.constant dense<{WEIGHTS[i].tolist()}> : {tensor(k, n)}")
        print(f"%y{i} = stablehlo.dot_general %x{i}, %w{i}, contracting_dims = [1] x [0]")
        print(f"  : ({tensor(m, k)}, {tensor(k, n)}) -> {tensor(m, n)}")
    print(f"return {', '.join(f'%y{i}' for i in range(len(SIZES)))} : {results} }}")
elif sys.argv[1] == "inputs":
    np.savez(sys.argv[2], *(RNG.integers(-9, 9, (m, k)).astype(np.float32) for m, k, _ in SIZES))
else:
    inputs, outputs = (np.load(path).values() for path in sys.argv[2:])
    for x, w, y in zip(inputs, WEIGHTS, outputs, strict=True):
        np.testing.assert_array_equal(y, x @ w)
