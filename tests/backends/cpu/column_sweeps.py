# RUN: python %s model > %t.mlir
# RUN: python %s inputs %t.in.npz
# RUN: graphcc run %t.mlir --inputs %t.in.npz --outputs %t.out.npz --threads 3
# RUN: python %s check %t.in.npz %t.out.npz
"""Reductions down the columns of large matrices, whose rows and columns both end raggedly."""

import sys

import numpy as np

SHAPES = [(67,), (67, 2051), (2, 43, 257)]
X, W, T = (f"tensor<{'x'.join(map(str, shape))}xf32>" for shape in SHAPES)
Y, TOP = "tensor<2051xf32>", "tensor<2x257xf32>"
MODEL = f"""
func.func @main(%x: {X}, %w: {W}, %t: {T}) -> ({Y}, {TOP}, {T}) {{
  %product = stablehlo.dot_general %x, %w, contracting_dims = [0] x [0] : ({X}, {W}) -> {Y}
  %y = stablehlo.abs %product : {Y}
  %floor = stablehlo.constant dense<95.0> : tensor<f32>
  %negated = stablehlo.negate %t : {T}
  %top = stablehlo.reduce(%negated init: %floor) applies stablehlo.maximum across dimensions = [1]
      : ({T}, tensor<f32>) -> {TOP}
  return %y, %top, %negated : {Y}, {TOP}, {T}
}}"""

if sys.argv[1] == "model":
    print(MODEL)
elif sys.argv[1] == "inputs":
    rng = np.random.default_rng(0)
    np.savez(sys.argv[2], *(rng.integers(-99, 99, shape).astype(np.float32) for shape in SHAPES))
else:
    x, w, t = np.load(sys.argv[2]).values()
    y, top, negated = np.load(sys.argv[3]).values()
    np.testing.assert_array_equal(y, abs(x @ w))
    np.testing.assert_array_equal(top, (-t).max(axis=1, initial=95))
    np.testing.assert_array_equal(negated, -t)
