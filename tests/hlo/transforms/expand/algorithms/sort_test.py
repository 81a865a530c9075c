"""Sorts against NumPy's stable order, bit for bit."""

import subprocess
import unittest
from functools import partial

import numpy as np
import numpy.typing as npt

from tests.hlo.transforms.expand.algorithms.programs import (
    Array,
    Program,
    assert_same_bits,
    normal,
    type_of,
)


def scalar(x: Array) -> str:
    return type_of(np.zeros((), x.dtype))


def compare(name: str, direction: str, a: str, b: str, x: Array, order: str = "") -> str:
    types = f"({scalar(x)}, {scalar(x)}) -> tensor<i1>"
    return f"{name} = stablehlo.compare {direction}, {a}, {b}{order} : {types}\n"


def jax_order(x: Array) -> str:
    """Zeros are all equal, and so are NaNs, which come last."""
    nan = {2: "0x7E00", 4: "0x7FC00000", 8: "0x7FF8000000000000"}[x.itemsize]
    text = f"%zero = stablehlo.constant dense<0.0> : {scalar(x)}\n"
    text += f"%nan = stablehlo.constant dense<{nan}> : {scalar(x)}\n"
    for v in ["%a0", "%b0"]:
        text += compare(f"{v}z", "EQ", v, "%zero", x) + compare(f"{v}n", "NE", v, v, x)
        text += f"{v}s = stablehlo.select {v}z, %zero, {v} : tensor<i1>, {scalar(x)}\n"
        text += f"{v}k = stablehlo.select {v}n, %nan, {v}s : tensor<i1>, {scalar(x)}\n"
    return text + compare("%r", "LT", "%a0k", "%b0k", x, ", TOTALORDER")


def add_sort(
    program: Program, operands: list[Array], comparator: str, order: Array, axis: int = -1
) -> None:
    """`comparator` computes %r from %a0, %b0, %a1 and so on."""
    arguments = ", ".join(f"%{v}{i}: {scalar(x)}" for i, x in enumerate(operands) for v in "ab")
    expected = [np.take_along_axis(x, order, axis) for x in operands]
    program.op(
        "sort",
        f"dimension = {axis}, is_stable = true",
        operands,
        expected,
        partial(assert_same_bits, expected),
        region=f"^bb0({arguments}):\n{comparator}stablehlo.return %r : tensor<i1>",
    )


def with_ties(shape: list[int], dtype: npt.DTypeLike) -> Array:
    random = np.random.default_rng(shape)
    if np.dtype(dtype).kind == "f":
        specials = np.array([0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan, 1.0], dtype)
        special = random.choice(specials, shape)
        return np.where(random.random(shape) < 0.3, special, normal(shape, dtype))
    limits = np.iinfo(np.dtype(dtype).name)
    values = random.integers(limits.min, limits.max, shape[-1] // 2, limits.dtype, endpoint=True)
    return random.choice(np.append(values, np.array([limits.min, limits.max], dtype)), shape)


class SortTest(unittest.TestCase):
    def test_floats_keep_the_order_of_zeros_and_nans(self) -> None:
        program = Program()
        for x in [
            with_ties([3, 700], np.float32),
            normal([2, 1000], np.float32),
            with_ties([70], np.float64),
            with_ties([5, 9], np.float16),
        ]:
            add_sort(program, [x], jax_order(x), np.argsort(x, kind="stable"))
        program.check()

    def test_plain_comparison_takes_both_zeros_as_equal(self) -> None:
        program = Program()
        x = np.nan_to_num(with_ties([4, 37], np.float32))
        add_sort(program, [x], compare("%r", "GT", "%a0", "%b0", x), np.argsort(-x, kind="stable"))
        program.check()

    def test_row_of_many_chunks(self) -> None:
        program = Program()
        x = with_ties([37_003], np.int32)
        add_sort(program, [x], compare("%r", "LT", "%a0", "%b0", x), np.argsort(x))
        program.check()

    def test_passes_of_one_kind_with_different_strides(self) -> None:
        program = Program()
        for x in [with_ties([2, 4096], np.int32), with_ties([3, 2100], np.int64)]:
            add_sort(program, [x], compare("%r", "LT", "%a0", "%b0", x), np.argsort(x))
        program.check()

    def test_integers_carry_payloads_stably(self) -> None:
        program = Program()
        for shape, axis, dtype in [([33, 3], 0, "i1"), ([2, 600], 1, "u4"), ([2, 2], 1, "u8")]:
            x = with_ties(shape, dtype)
            descending = np.argsort(~x, axis, kind="stable")
            operands = [x, normal(shape, np.float32)]
            add_sort(program, operands, compare("%r", "LT", "%b0", "%a0", x), descending, axis)
        program.check()

    def test_second_key_breaks_ties(self) -> None:
        program = Program()
        x, y = with_ties([530], np.int64), with_ties([530], np.int8) // 64
        comparator = (
            compare("%less", "LT", "%a0", "%b0", x)
            + compare("%tie", "EQ", "%a0", "%b0", x)
            + compare("%next", "GT", "%a1", "%b1", y)
            + "%rest = stablehlo.and %tie, %next : tensor<i1>\n"
            + "%r = stablehlo.or %less, %rest : tensor<i1>\n"
        )
        add_sort(program, [x, y, normal([530], np.float32)], comparator, np.lexsort([~y, x]))
        program.check()

    def test_comparator_without_keys_is_kept(self) -> None:
        program = Program()
        x = with_ties([50], np.int16)
        comparator = compare("%ge", "GE", "%a0", "%b0", x) + "%r = stablehlo.not %ge : tensor<i1>\n"
        add_sort(program, [x], comparator, np.argsort(x))
        program.check()
        command = ["graphcc-opt", "--hlo-expand-sorts"]
        self.assertIn(
            "stablehlo.sort", subprocess.check_output(command, input=program.text(), text=True)
        )

    def test_top_k_takes_the_earliest_of_equals(self) -> None:
        program = Program()
        for shape, k, dtype in [([2, 3001], 5, "i1"), ([900], 1, "i8"), ([3, 40], 7, "i4")]:
            x = with_ties(shape, dtype)
            order = np.argsort(~x, kind="stable")[..., :k].astype(np.int32)
            expected = [np.take_along_axis(x, order, -1), order]
            program.call("TopK", "", [x], expected, partial(assert_same_bits, expected))
        program.check()


if __name__ == "__main__":
    unittest.main()
