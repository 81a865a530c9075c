"""Scatters with duplicates and windows that do not fit, against updates applied one by one."""

import unittest
from collections.abc import Callable
from functools import partial

import numpy as np

from tests.hlo.transforms.expand.algorithms.programs import Array, Program, assert_same_bits, normal
from tests.hlo.transforms.expand.algorithms.sort_test import scalar

FUNCTIONS: dict[str, Callable[[Array, Array], Array]] = {
    "add": np.add,
    "multiply": np.multiply,
    "maximum": np.maximum,
    "minimum": np.minimum,
    "xor": np.bitwise_xor,
    "subtract": lambda old, new: new - old,
    "overwrite": lambda old, new: new,
}


def integers(shape: list[int], dtype: str, low: int = -9, high: int = 10) -> Array:
    return np.random.default_rng(shape).integers(low, high, shape).astype(dtype)


def region(name: str, x: Array) -> str:
    ending = "%new" if name == "overwrite" else "%r"
    body = "" if name == "overwrite" else f"%r = stablehlo.{name} %new, %old : {scalar(x)}\n"
    return (
        f"^bb0(%old: {scalar(x)}, %new: {scalar(x)}):\n"
        f"{body}stablehlo.return {ending} : {scalar(x)}"
    )


def add_scatter(
    program: Program, name: str, x: Array, updates: Array, starts: Array | None = None
) -> None:
    """Window i of batch b is updates[b, i], and starts at starts[b, i] in x[b]."""
    if starts is None:
        starts = integers([*updates.shape[:2], 1], "i4", -2, x.shape[1] + 2)
    expected = x.copy()
    for b, i in np.ndindex(updates.shape[:2]):
        corner = starts[b, i].tolist() + [0] * (x.ndim - 1 - starts.shape[2])
        window = tuple(slice(c, c + n) for c, n in zip(corner, updates.shape[2:], strict=True))
        if min(corner) >= 0 and expected[b][window].shape == updates.shape[2:]:
            expected[b][window] = FUNCTIONS[name](expected[b][window], updates[b, i])
    program.op(
        "scatter",
        "scatter_dimension_numbers = #stablehlo.scatter<"
        f"update_window_dims = {list(range(2, updates.ndim))},"
        " input_batching_dims = [0], scatter_indices_batching_dims = [0],"
        f" scatter_dims_to_operand_dims = {list(range(1, starts.shape[2] + 1))},"
        " index_vector_dim = 2>",
        [x, starts, updates],
        [expected],
        partial(assert_same_values, expected),
        region=region(name, x),
    )


def assert_same_values(expected: Array, actual: Array) -> None:
    """Any NaN will do for another."""
    assert_same_bits([expected], np.where(np.isnan(expected) & np.isnan(actual), expected, actual))


class ScatterTest(unittest.TestCase):
    def test_atomic_updates(self) -> None:
        program = Program()
        for name, dtype in [
            ("add", "f4"),
            ("add", "f8"),
            ("add", "f2"),
            ("add", "i1"),
            ("add", "i8"),
            ("multiply", "i4"),
            ("maximum", "u4"),
            ("minimum", "i8"),
            ("xor", "u2"),
        ]:
            add_scatter(program, name, integers([2, 22, 3], dtype), integers([2, 71, 2, 3], dtype))
        program.check(["cuda"])

    def test_enough_updates_for_four_or_two_in_each_thread(self) -> None:
        program = Program()
        for dtype, width in ("f4", 956), ("i2", 953):
            x, updates = integers([2, 22, width], dtype), integers([2, 71, 1, width], dtype)
            add_scatter(program, "add", x, updates)
        program.check(["cuda"])

    def test_sums_keep_subnormals(self) -> None:
        program = Program()
        x, updates = (integers(shape, "f4") * np.float32(2**-140) for shape in ([1, 9], [1, 99, 1]))
        add_scatter(program, "add", x, updates)
        program.check(["cuda"])

    def test_extremes_keep_nans(self) -> None:
        program = Program()
        updates = normal([1, 300, 1], np.float32)
        updates[0, ::40] = np.nan
        for name in ["maximum", "minimum"]:
            add_scatter(program, name, normal([1, 70], np.float32), updates)
        program.check(["cuda"])

    def test_tensor_that_ends_inside_a_word(self) -> None:
        program = Program()
        add_scatter(program, "add", integers([1, 7], "i1"), integers([1, 90, 1], "i1"))
        program.check(["cuda"])

    def test_updates_in_order(self) -> None:
        program = Program()
        for name in ["overwrite", "subtract"]:
            x = normal([2, 17, 5], np.float32)
            add_scatter(program, name, x, normal([2, 9, 3, 5], np.float32))
            add_scatter(program, name, x, normal([2, 150, 1, 4], np.float32))
            starts = integers([2, 41, 2], "i1", -1, 6)
            add_scatter(program, name, x, normal([2, 41, 3, 2], np.float32), starts)
        program.check(["cuda"])

    def test_deterministic_sums(self) -> None:
        program = Program()
        add_scatter(program, "add", normal([1, 9, 3], "f4"), normal([1, 700, 1, 3], "f4"))
        program.check(["cuda --deterministic"])


if __name__ == "__main__":
    unittest.main()
