# RUN: python %s model > %t.mlir
# RUN: graphcc compile %t.mlir --emit llvm --name m -o %t.ll && FileCheck %s < %t.ll
# RUN: graphcc compile %t.mlir --emit hlo --name m -o %t.hlo
# RUN: FileCheck %s --check-prefix=HLO < %t.hlo
# RUN: python %s inputs %t.in.npz
# RUN: graphcc run %t.mlir --inputs %t.in.npz --outputs %t.out.npz
# RUN: python %s check %t.out.npz

# CHECK:       call void @part0
# CHECK-NEXT:  call void @part1
# HLO-COUNT-4: stablehlo.concatenate
# HLO-NOT:     stablehlo.concatenate
"""Hundreds of kernels are cut into several functions, and a wide concatenation into groups."""

import sys

import numpy as np

STEPS = 300
WIDTH = 1000  # Too wide for the steps to be unrolled into one kernel.
ROW = f"tensor<1x{WIDTH}xi32>"
TABLE = f"tensor<{STEPS}x{WIDTH}xi32>"


def print_model() -> None:
    print(f"func.func @main(%x0: {ROW}) -> {TABLE} {{")
    print(f"%step = stablehlo.iota dim = 1 : {ROW}")
    for i in range(STEPS):
        print(f"%r{i} = stablehlo.reverse %x{i}, dims = [1] : {ROW}")
        print(f"%x{i + 1} = stablehlo.add %r{i}, %step : {ROW}")
    rows = ", ".join(f"%x{i + 1}" for i in range(STEPS))
    print(f"%y = stablehlo.concatenate {rows}, dim = 0 : ({', '.join([ROW] * STEPS)}) -> {TABLE}")
    print(f"return %y : {TABLE} }}")


if sys.argv[1] == "model":
    print_model()
elif sys.argv[1] == "inputs":
    np.savez(sys.argv[2], np.full((1, WIDTH), 5, np.int32))
else:
    rows = [np.full(WIDTH, 5)]
    for _ in range(STEPS):
        rows.append(rows[-1][::-1] + np.arange(WIDTH))
    np.testing.assert_array_equal(np.load(sys.argv[2])["result0"], rows[1:])
