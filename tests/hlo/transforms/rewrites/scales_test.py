"""Constant scales and shifts end up in the weights and in one bias."""

import unittest

import numpy as np

from tests.hlo.transforms.rewrites.graph import Graph, Tensor


def arithmetic(g: Graph, *results: Tensor) -> list[str]:
    rewritten = g.rewrite("--hlo-fold-scales", *results)
    return [op for op in ("add", "subtract", "multiply", "divide") for _ in rewritten.shapes(op)]


class ScalesTest(unittest.TestCase):
    def test_batch_norm_after_convolution(self) -> None:
        for size in (4, 30):  # Small broadcasts are folded into whole constants.
            for group_features in (1, 2, 6):
                g = Graph()
                x = g.input(2, 6, size, 5).convolve(g.weights(12, group_features, 3, 2))
                bias, mean, deviation, scale, offset = g.normal(5, 12, 1, 1)
                x = (x + bias - mean) / deviation * scale + offset
                self.assertEqual(arithmetic(g, x), ["add"])

    def test_scales_before_a_product(self) -> None:
        g = Graph()
        x = (g.input(1, 3, 6, 5) / 255 * g.normal(3, 1, 1)).convolve(g.weights(4, 3, 2, 2))
        y = (g.input(5, 7) * g.normal(7)) @ g.weights(7, 3)
        self.assertEqual(arithmetic(g, x, y), [])

    def test_weights_on_the_left(self) -> None:
        g = Graph()
        x = (g.weights(4, 7) @ g.input(7, 4)) * g.normal(4, 1)
        self.assertEqual(arithmetic(g, g.constant(g.normal(4, 1)) - x + 1), ["add"])

    def test_scalar_is_followed_through_a_transpose(self) -> None:
        g = Graph()
        x = (g.input(5, 7) @ g.weights(7, 12) + g.normal(12)).reshape(5, 3, 4).transpose(1, 0, 2)
        self.assertEqual(arithmetic(g, x * 0.3), ["add"])

    def test_scale_along_another_dimension_stays(self) -> None:
        g = Graph()
        rows = (g.input(4, 7) @ g.weights(7, 4)) * g.normal(4, 1) + 1
        turned = (g.input(4, 7) @ g.weights(7, 4)).transpose(1, 0) * g.normal(4) + 1
        self.assertEqual(arithmetic(g, rows, turned).count("multiply"), 2)

    def test_shared_weights_are_not_copied(self) -> None:
        g = Graph()
        weights = g.weights(7, 7)
        self.assertEqual(arithmetic(g, (g.input(4, 7) @ weights * 3) @ weights), ["multiply"])

    def test_weights_stay_in_range(self) -> None:
        for scale, size in ((1e-30, 1e-12), (1e30, 1e12)):
            g = Graph()
            x = g.feed(g.normal(4, 7) / np.float32(size)) @ g.constant(g.normal(7, 5) * size)
            self.assertEqual(arithmetic(g, x * scale), ["multiply"])

    def test_large_shift_still_rounds(self) -> None:
        g = Graph()
        large = 1.5 * 2**23
        x = (g.input(40, 7) @ g.weights(7, 12) + g.normal(12)) * 10
        exact, rounded = g.run(x)[0], g.run(x + large - large)[0]
        np.testing.assert_array_equal(rounded, np.round(exact))

    def test_zero_keeps_its_sign(self) -> None:
        g = Graph()
        (y,) = g.run(g.feed(np.zeros((4, 7), np.float32)) @ g.weights(7, 5) * -3)
        self.assertTrue(np.signbit(y).all())


if __name__ == "__main__":
    unittest.main()
