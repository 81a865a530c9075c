"""Sorts on the GPU against NumPy's stable order, bit for bit."""

import unittest

import numpy as np

from tests.hlo.transforms.expand.algorithms.programs import Array, Program, normal, run
from tests.hlo.transforms.expand.algorithms.sort_test import add_sort, compare, jax_order, with_ties


def without_keys(x: Array) -> str:
    return compare("%ge", "GE", "%a0", "%b0", x) + "%r = stablehlo.not %ge : tensor<i1>\n"


class SortTest(unittest.TestCase):
    def test_floats_keep_the_order_of_zeros_and_nans(self) -> None:
        program = Program()
        for x in [with_ties([3, 700], "f4"), with_ties([70], "f8"), with_ties([50, 3], "f2")]:
            add_sort(program, [x], jax_order(x), np.argsort(x, kind="stable"))
        program.check(["cuda"])

    def test_row_of_many_tiles(self) -> None:
        program = Program()
        x = with_ties([17_003], "f4")
        add_sort(program, [x], jax_order(x), np.argsort(x, kind="stable"))
        program.check(["cuda"])

    def test_enough_elements_for_sixteen_in_each_thread(self) -> None:
        program = Program()
        x = with_ties([66, 8200], "i4")
        add_sort(program, [x], compare("%r", "LT", "%a0", "%b0", x), np.argsort(x, kind="stable"))
        program.check(["cuda"])

    def test_integers_carry_payloads_stably(self) -> None:
        program = Program()
        for shape, axis, dtype in [([33, 3], 0, "i1"), ([2, 600], 1, "u4"), ([3, 300], 1, "i8")]:
            x = with_ties(shape, dtype)
            order = np.argsort(x, axis, kind="stable")
            add_sort(
                program, [x, normal(shape, "f4")], compare("%r", "LT", "%a0", "%b0", x), order, axis
            )
        program.check(["cuda"])

    def test_comparator_without_keys(self) -> None:
        program = Program()
        for shape, axis in [([4500], 0), ([37, 3], 0), ([30, 5], 1), ([2, 300], 1)]:
            x = with_ties(shape, "i2")
            order = np.argsort(x, axis, kind="stable")
            add_sort(program, [x, normal(shape, "f4")], without_keys(x), order, axis)
        program.check(["cuda"])

    def test_comparator_that_is_no_order_loses_no_element(self) -> None:
        program = Program()
        x = with_ties([500], "f4")
        add_sort(program, [x], without_keys(x), np.argsort(x))
        (shuffled,) = run(program.text(), [x], "cuda")
        np.testing.assert_array_equal(np.sort(shuffled.view("u4")), np.sort(x.view("u4")))


if __name__ == "__main__":
    unittest.main()
