"""3x3 convolutions with many features use fewer products, and keep their values."""

import unittest

import numpy as np

from tests.hlo.transforms.rewrites.graph import Graph, Tensor

PASSES = "--cpu-winograd --cpu x86-64-v3"


def is_winograd(g: Graph, y: Tensor) -> bool:
    return not g.rewrite(PASSES, y).shapes("convolution")


class WinogradTest(unittest.TestCase):
    def test_tiles_that_reach_past_the_edges(self) -> None:
        g = Graph()
        x = g.input(2, 27, 13, 16).pad([0, 0, 1, 0], [0, 0, 2, 1])
        self.assertTrue(is_winograd(g, x.convolve(g.weights(29, 27, 3, 3))))

    def test_bands_with_bias_and_residual(self) -> None:
        g = Graph()
        x = g.input(1, 24, 32, 96)
        y = x.pad([0, 0, 1, 1], [0, 0, 1, 1]).convolve(g.weights(24, 24, 3, 3))
        self.assertTrue(is_winograd(g, (y + g.normal(24, 1, 1) + x).apply("maximum", 0)))

    def test_small_image_gets_small_tiles(self) -> None:
        g = Graph()
        y = g.input(1, 96, 10, 10).convolve(g.weights(96, 96, 3, 3))
        self.assertIn("1x16x4x4x96", g.rewrite(PASSES, y).shapes("concatenate"))

    def test_few_features_stay_direct(self) -> None:
        g = Graph()
        self.assertFalse(is_winograd(g, g.input(1, 3, 20, 20).convolve(g.weights(8, 3, 3, 3))))

    def test_cropped_rows_are_not_read(self) -> None:
        g = Graph()
        image = g.normal(1, 32, 18, 18)
        image[:, :, -1] = np.nan
        attributes = (
            "dimension_numbers = #stablehlo.conv<[b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1]>, "
            "padding = dense<[[0, -1], [0, 0]]> : tensor<2x2xi64>, "
            "feature_group_count = 1, batch_group_count = 1"
        )
        operands = [g.feed(image), g.weights(32, 32, 3, 3)]
        (y,) = g.run(g.op("convolution", operands, [1, 32, 15, 16], attributes))
        self.assertTrue(np.isfinite(y).all())

    def test_infinite_weight_stays_direct(self) -> None:
        g = Graph()
        weights = g.normal(32, 32, 3, 3)
        weights[1, 2, 0, 1] = np.inf
        self.assertFalse(is_winograd(g, g.input(1, 32, 18, 18).convolve(g.constant(weights))))


if __name__ == "__main__":
    unittest.main()
