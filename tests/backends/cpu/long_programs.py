# RUN: python %s %t.mlir
# RUN: graphcc compile %t.mlir --emit llvm --name m -o %t.ll && FileCheck %s < %t.ll
# RUN: graphcc compile %t.mlir --emit hlo --name m -o %t.hlo
# RUN: FileCheck %s --check-prefix=HLO < %t.hlo

# CHECK:       call void @part0
# CHECK-NEXT:  call void @part1
# HLO-COUNT-4: stablehlo.concatenate
# HLO-NOT:     stablehlo.concatenate
"""Hundreds of kernels are cut into several functions, and a wide concatenation into groups."""

import numpy as np

from tests.backends.cpu.harness import run

STEPS = 300
WIDTH = 1000  # Too wide for the steps to be unrolled into one kernel.
ROW = f"tensor<1x{WIDTH}xi32>"
TABLE = f"tensor<{STEPS}x{WIDTH}xi32>"

model = f"func.func @main(%x0: {ROW}) -> {TABLE} {{\n%step = stablehlo.iota dim = 1 : {ROW}\n"
for i in range(STEPS):
    model += f"%r{i} = stablehlo.reverse %x{i}, dims = [1] : {ROW}\n"
    model += f"%x{i + 1} = stablehlo.add %r{i}, %step : {ROW}\n"
pieces = ", ".join(f"%x{i + 1}" for i in range(STEPS))
model += f"%y = stablehlo.concatenate {pieces}, dim = 0 : ({', '.join([ROW] * STEPS)}) -> {TABLE}\n"
model += f"return %y : {TABLE} }}"

rows = [np.full(WIDTH, 5)]
for _ in range(STEPS):
    rows.append(rows[-1][::-1] + np.arange(WIDTH))
(table,) = run(model, [np.full((1, WIDTH), 5, np.int32)])
np.testing.assert_array_equal(table, rows[1:])
