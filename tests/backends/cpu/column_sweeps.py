# RUN: python %s %t.mlir
"""Reductions down the columns of large matrices, whose rows and columns both end raggedly."""

import numpy as np

from tests.backends.cpu.harness import run, tensor

SHAPES = [(67,), (67, 2051), (2, 43, 257)]
X, W, T = (tensor(*shape) for shape in SHAPES)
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

rng = np.random.default_rng(0)
x, w, t = (rng.integers(-99, 99, shape).astype(np.float32) for shape in SHAPES)
y, top, negated = run(MODEL, [x, w, t], "--threads=3")
np.testing.assert_array_equal(y, abs(x @ w))
np.testing.assert_array_equal(top, (-t).max(axis=1, initial=95))
np.testing.assert_array_equal(negated, -t)
