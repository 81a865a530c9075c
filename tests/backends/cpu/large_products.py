# RUN: python %s %t.mlir
# RUN: graphcc compile %t.mlir --emit hlo --name m --cpu x86-64-v3 -o - | FileCheck %s

# CHECK: hlo.workspace_bytes = 0 :
"""Large right operands are packed block by block, in any layout and with ragged edges."""

import numpy as np

from tests.backends.cpu.harness import run, tensor

SHAPES = [(211, 530), (530, 307), (307, 530), (2, 401, 20, 250), (2, 20, 250, 405)]
A, B, T, L, R = (tensor(*shape) for shape in SHAPES)
Y, DEEP = "tensor<211x307xf32>", "tensor<2x401x405xf32>"
MODEL = f"""
func.func @main(%a: {A}, %b: {B}, %t: {T}, %l: {L}, %r: {R}) -> ({Y}, {Y}, {DEEP}) {{
  %abs = stablehlo.abs %b : {B}
  %y = stablehlo.dot_general %a, %abs, contracting_dims = [1] x [0] : ({A}, {B}) -> {Y}
  %z = stablehlo.dot_general %a, %t, contracting_dims = [1] x [1] : ({A}, {T}) -> {Y}
  %deep = stablehlo.dot_general %l, %r, batching_dims = [0] x [0],
      contracting_dims = [2, 3] x [1, 2] : ({L}, {R}) -> {DEEP}
  return %y, %z, %deep : {Y}, {Y}, {DEEP}
}}"""

rng = np.random.default_rng(0)
a, b, t, left, right = (rng.integers(-9, 9, shape).astype(np.float32) for shape in SHAPES)
y, z, deep = run(MODEL, [a, b, t, left, right], "--threads=3")
np.testing.assert_array_equal(y, a @ abs(b))
np.testing.assert_array_equal(z, a @ t.T)
np.testing.assert_array_equal(deep, left.reshape(2, 401, -1) @ right.reshape(2, -1, 405))
