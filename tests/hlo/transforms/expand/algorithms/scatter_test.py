"""Scatters that are large enough for blocks and parts, against updates applied one by one."""

import unittest
from functools import partial

import numpy as np

from tests.hlo.transforms.expand.algorithms.programs import Program, assert_same_bits, normal

ADD = """^bb0(%old: tensor<f32>, %new: tensor<f32>):
%sum = stablehlo.add %old, %new : tensor<f32>
stablehlo.return %sum : tensor<f32>"""


def add_scatter(
    program: Program,
    shape: list[int],
    axis: int,
    count: int,
    taps: int,
    dtype: str,
    sorted_count: int = 0,
) -> None:
    """Adds `count` windows that are `taps` long on `axis`, some of them out of bounds."""
    x = normal(shape, np.float32)
    starts = np.random.default_rng(count).integers(-2, shape[axis] + 2, count).astype(dtype)
    starts[:sorted_count].sort()
    updates = normal([*shape[:axis], count, taps, *shape[axis + 1 :]], np.float32)
    expected = x.copy()
    before = (slice(None),) * axis
    for i, start in enumerate(starts.tolist()):
        if 0 <= start <= shape[axis] - taps:
            expected[(*before, slice(start, start + taps))] += updates[(*before, i)]
    window = [d for d in range(updates.ndim) if d != axis]
    program.op(
        "scatter",
        f"scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = {window},"
        f" scatter_dims_to_operand_dims = [{axis}], index_vector_dim = 1>,"
        f" indices_are_sorted = {str(sorted_count == count).lower()}",
        [x, starts, updates],
        [expected],
        partial(assert_same_bits, [expected]),
        region=ADD,
    )


class ScatterTest(unittest.TestCase):
    def test_scalars(self) -> None:
        program = Program()
        add_scatter(program, [50], 0, 2500, 1, "i4")
        add_scatter(program, [3, 100], 1, 45, 1, "i1")
        add_scatter(program, [7], 0, 33, 1, "u8")
        program.check()

    def test_runs_of_sorted_scalars(self) -> None:
        program = Program()
        add_scatter(program, [2, 9], 1, 1100, 1, "i4", sorted_count=1100)
        program.check()

    def test_runs_that_end_within_a_block(self) -> None:
        program = Program()
        add_scatter(program, [11], 0, 2500, 1, "i8", sorted_count=1200)
        program.check()

    def test_scalars_beyond_the_cache(self) -> None:
        program = Program()
        add_scatter(program, [140_000], 0, 1100, 1, "i4")
        add_scatter(program, [9000], 0, 140_003, 1, "i4", sorted_count=70_000)
        program.check()

    def test_rows_shared_out_by_destination(self) -> None:
        program = Program()
        add_scatter(program, [37, 5, 40], 0, 3001, 1, "i8")
        add_scatter(program, [1, 300], 0, 1000, 1, "u4")
        program.check()

    def test_overlapping_windows_stay_in_order(self) -> None:
        program = Program()
        add_scatter(program, [40, 30], 0, 2100, 3, "i4")
        program.check()


if __name__ == "__main__":
    unittest.main()
