"""Cheaper powers and quotients keep the special values, and the errors that the docs give."""

import unittest

import numpy as np

from tests.hlo.transforms.rewrites.graph import Graph

ULPS = {-3: 7, -2: 4, -1.5: 7, -1: 0.5, -0.5: 2, 0.5: 0.5, 1.5: 2, 2.5: 4, 3: 2, 4: 4}
SPECIAL = np.array([0, -0.0, 1, -1, np.inf, -np.inf, np.nan], np.float32)


class StrengthTest(unittest.TestCase):
    def test_powers(self) -> None:
        bits = np.random.default_rng(0).integers(0, 1 << 32, 100_000, np.uint32)
        x = np.concatenate([SPECIAL, bits.view(np.float32)])
        g = Graph()
        base = g.feed(x)
        results = g.run(*(base.apply("power", exponent) for exponent in ULPS))
        for (exponent, ulps), got in zip(ULPS.items(), results, strict=True):
            with self.subTest(exponent=exponent), np.errstate(all="ignore"):
                # NumPy would take a root itself for a scalar exponent of 0.5.
                exact = np.power(x.astype(np.float64), np.full(x.shape, exponent))
                rounded = exact.astype(np.float32)
                finite, number = np.isfinite(rounded), ~np.isnan(rounded)
                np.testing.assert_array_equal(got[~finite], rounded[~finite])
                np.testing.assert_array_equal(np.signbit(got[number]), np.signbit(exact[number]))
                errors = np.abs(got - exact) / np.spacing(np.abs(rounded))
                self.assertLessEqual(errors[finite].max(), ulps)

    def test_only_listed_exponents_are_rewritten(self) -> None:
        g = Graph()
        cube, other = g.input(5).apply("power", 3), g.input(6).apply("power", 7)
        self.assertEqual(g.rewrite("--hlo-reduce-strength", cube, other).shapes("power"), ["6"])

    def test_rows_are_normalised_by_one_reciprocal(self) -> None:
        g = Graph()
        x = g.input(3, 16)
        normalised = x / ((x * x).reduce("add", 1, keep=True) + 1e-5).apply("sqrt")
        rewritten = g.rewrite("--hlo-reduce-strength", normalised, g.input(5, 16).softmax())
        self.assertEqual(rewritten.shapes("divide"), ["3x1", "5"])

    def test_constant_divisor_under_a_sigmoid(self) -> None:
        g = Graph()
        rewritten = g.rewrite("--hlo-reduce-strength", (g.input(9) / 1.41).apply("tanh"))
        self.assertEqual(rewritten.shapes("divide"), [])

    def test_other_quotients_are_exact(self) -> None:
        g = Graph()
        x = g.feed(np.full((2, 16), 41, np.float32))
        for ones in g.run(x / 41, x / x.reduce("maximum", 1, keep=True)):
            np.testing.assert_array_equal(ones, 1)


if __name__ == "__main__":
    unittest.main()
