# RUN: python %s %t
"""Solves with pivoting inside a scan, at sizes on both sides of each limit of unrolling."""

import subprocess
import sys
from pathlib import Path

import numpy as np

STEPS = 40


def model(n: int) -> str:
    """Repeats x = solve(a[i], x + 1), and stacks the results."""
    matrix, column, rows = f"tensor<{n}x{n}xf64>", f"tensor<{n}x1xf64>", f"tensor<{n}xi32>"
    inputs, outputs = f"tensor<{STEPS}x{n}x{n}xf64>", f"tensor<{STEPS}x{n}xf64>"
    index = "tensor<i32>"

    def substitute(b: str, lower: str) -> str:
        return f""""stablehlo.triangular_solve"(%lu#0, {b}) {{left_side = true, lower = {lower},
          unit_diagonal = {lower}, transpose_a = #stablehlo<transpose NO_TRANSPOSE>}}
          : ({matrix}, {column}) -> {column}"""

    return f"""
    func.func @main(%all: {inputs}) -> {outputs} {{
      %zero = stablehlo.constant dense<0> : {index}
      %one = stablehlo.constant dense<1> : {index}
      %steps = stablehlo.constant dense<{STEPS}> : {index}
      %ones = stablehlo.constant dense<1.0> : {column}
      %first = stablehlo.constant dense<1> : {rows}
      %blank = stablehlo.constant dense<0.0> : {outputs}
      %r:3 = stablehlo.while(%i = %zero, %x = %ones, %xs = %blank) : {index}, {column}, {outputs}
      cond {{
        %more = stablehlo.compare LT, %i, %steps : ({index}, {index}) -> tensor<i1>
        stablehlo.return %more : tensor<i1>
      }} do {{
        %slice = stablehlo.dynamic_slice %all, %i, %zero, %zero, sizes = [1, {n}, {n}]
          : ({inputs}, {index}, {index}, {index}) -> tensor<1x{n}x{n}xf64>
        %a = stablehlo.reshape %slice : (tensor<1x{n}x{n}xf64>) -> {matrix}
        %lu:3 = stablehlo.custom_call @lapack_dgetrf_ffi(%a)
          : ({matrix}) -> ({matrix}, {rows}, {index})
        %pivots = stablehlo.subtract %lu#1, %first : {rows}
        %order = stablehlo.custom_call @cu_lu_pivots_to_permutation(%pivots) : ({rows}) -> {rows}
        %b = stablehlo.add %x, %ones : {column}
        %ordered = "stablehlo.gather"(%b, %order) {{slice_sizes = array<i64: 1, 1>,
          dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
          start_index_map = [0], index_vector_dim = 1>}} : ({column}, {rows}) -> {column}
        %y = {substitute("%ordered", "true")}
        %z = {substitute("%y", "false")}
        %row = stablehlo.reshape %z : ({column}) -> tensor<1x{n}xf64>
        %written = stablehlo.dynamic_update_slice %xs, %row, %i, %zero
          : ({outputs}, tensor<1x{n}xf64>, {index}, {index}) -> {outputs}
        %next = stablehlo.add %i, %one : {index}
        stablehlo.return %next, %z, %written : {index}, {column}, {outputs}
      }}
      return %r#2 : {outputs}
    }}"""


def check(n: int, stem: str) -> None:
    rng = np.random.default_rng(n)
    # Orthogonal matrices need pivoting, and lose no digits.
    matrices = 2 * np.linalg.qr(rng.standard_normal((STEPS, n, n))).Q
    Path(f"{stem}.mlir").write_text(model(n))
    np.savez(f"{stem}.in.npz", matrices)
    files = [f"{stem}.mlir", "--inputs", f"{stem}.in.npz", "--outputs", f"{stem}.npz"]
    subprocess.run(["graphcc", "run", *files], check=True)
    (actual,) = np.load(f"{stem}.npz").values()
    x = np.ones(n)
    for a, row in zip(matrices, actual, strict=True):
        x = np.linalg.solve(a, x + 1)
        np.testing.assert_allclose(row, x, atol=1e-12)


for size in [2, 3, 7, 16, 17, 70]:
    check(size, sys.argv[1])
