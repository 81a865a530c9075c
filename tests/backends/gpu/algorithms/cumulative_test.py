"""Running totals on the GPU against NumPy's."""

import unittest
from functools import partial

import numpy as np

from tests.hlo.transforms.expand.algorithms.programs import Array, Program, assert_same_bits
from tests.hlo.transforms.expand.algorithms.sort_test import compare, scalar


def add_totals(program: Program, x: Array, axis: int, body: str, expected: Array) -> None:
    """`body` computes %r from %a and %b. The initial value is zero."""
    sizes = [size if d == axis else 1 for d, size in enumerate(x.shape)]
    program.op(
        "reduce_window",
        f"window_dimensions = array<i64: {', '.join(map(str, sizes))}>,"
        f" padding = dense<{[[size - 1, 0] for size in sizes]}> : tensor<{x.ndim}x2xi64>",
        [x, np.zeros((), x.dtype)],
        [expected],
        partial(assert_same_bits, [expected]),
        region=f"^bb0(%a: {scalar(x)}, %b: {scalar(x)}):\n{body}stablehlo.return %r : {scalar(x)}",
    )


SHAPES = [([35, 17], 1), ([3, 100], 1), ([2, 1001], 1), ([4090], 0), ([9001], 0), ([2, 77, 5], 1)]


class CumulativeTest(unittest.TestCase):
    def test_sums(self) -> None:
        program = Program()
        for (shape, axis), dtype in zip(SHAPES, ["i1", "f4", "f8", "i8", "f4", "i2"], strict=True):
            x = np.random.default_rng(shape).integers(1, 9, shape).astype(dtype)
            body = f"%r = stablehlo.add %a, %b : {scalar(x)}\n"
            add_totals(program, x, axis, body, np.cumsum(x, axis, dtype))
        program.check(["cuda"])

    def test_reducer_that_does_not_commute(self) -> None:
        program = Program()
        for shape, axis in SHAPES:
            x = np.random.default_rng(shape).integers(-200, 9, shape, np.int32).clip(0)
            body = (
                f"%zero = stablehlo.constant dense<0> : {scalar(x)}\n"
                + compare("%blank", "EQ", "%b", "%zero", x)
                + f"%r = stablehlo.select %blank, %a, %b : tensor<i1>, {scalar(x)}\n"
            )
            latest = np.maximum.accumulate(np.where(x == 0, 0, np.indices(shape)[axis]), axis)
            add_totals(program, x, axis, body, np.take_along_axis(x, latest, axis))
        program.check(["cuda"])


if __name__ == "__main__":
    unittest.main()
