# RUN: python %s %t.mlir
# RUN: graphcc compile %t.mlir --emit hlo --name m -o - | FileCheck %s

# The scores alone would take 1,021,356 bytes.
# CHECK: hlo.workspace_bytes = {{[12]?([0-9]{1,5})}} :
"""Attention is right for sizes that fill no tile or block evenly, and stores no scores."""

import numpy as np

from tests.backends.cpu.harness import run

SHAPES = {"q": (3, 281, 21), "k": (3, 303, 21), "v": (3, 303, 19)}
Q, K, V, S, R, Y = (
    f"tensor<3x{sizes}xf32>" for sizes in ("281x21", "303x21", "303x19", "281x303", "281", "281x19")
)
BATCH = "batching_dims = [0] x [0]"
ROWS = f"across dimensions = [2] : ({S}, tensor<f32>) -> {R}"
MODEL = f"""
func.func @main(%q: {Q}, %k: {K}, %v: {V}) -> ({Y}, {R}) {{
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %lowest = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %s = stablehlo.dot_general %q, %k, {BATCH}, contracting_dims = [2] x [2] : ({Q}, {K}) -> {S}
  %max = stablehlo.reduce(%s init: %lowest) applies stablehlo.maximum {ROWS}
  %maxima = stablehlo.broadcast_in_dim %max, dims = [0, 1] : ({R}) -> {S}
  %shifted = stablehlo.subtract %s, %maxima : {S}
  %e = stablehlo.exponential %shifted : {S}
  %sum = stablehlo.reduce(%e init: %zero) applies stablehlo.add {ROWS}
  %sums = stablehlo.broadcast_in_dim %sum, dims = [0, 1] : ({R}) -> {S}
  %p = stablehlo.divide %e, %sums : {S}
  %y = stablehlo.dot_general %p, %v, {BATCH}, contracting_dims = [2] x [1] : ({S}, {V}) -> {Y}
  return %y, %max : {Y}, {R}
}}"""

rng = np.random.default_rng(0)
inputs = [rng.standard_normal(shape, np.float32) for shape in SHAPES.values()]
y, maxima = run(MODEL, inputs)
q, k, v = (array.astype(np.float64) for array in inputs)
scores = q @ k.transpose(0, 2, 1)
weights = np.exp(scores - scores.max(-1, keepdims=True))
np.testing.assert_allclose(maxima, scores.max(-1), atol=2e-5)
np.testing.assert_allclose(y, weights / weights.sum(-1, keepdims=True) @ v, atol=2e-5)
