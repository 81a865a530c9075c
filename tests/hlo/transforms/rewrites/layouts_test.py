"""Graphs with features first are left with transposes only at their edges."""

import unittest

from tests.hlo.transforms.rewrites.graph import Graph, Tensor


def transposes(g: Graph, *results: Tensor) -> list[str]:
    return g.rewrite("--hlo-assign-layouts", *results).shapes("transpose")


def convolve(x: Tensor, features: int) -> Tensor:
    """Keeps the size of the image."""
    taps = [3] * (len(x.shape) - 2)
    edges = [0, 0] + [1] * len(taps)
    return x.pad(edges, edges).convolve(x.graph.weights(features, x.shape[1], *taps))


class FeaturesLastTest(unittest.TestCase):
    def test_classifier_transposes_only_its_image(self) -> None:
        g = Graph()
        x = (convolve(g.input(2, 3, 12, 10), 8) + g.normal(8, 1, 1)).apply("maximum", 0)
        x = x.pool("maximum", [1, 1, 2, 2])
        gate = x.reduce("add", 2, 3, keep=True).convolve(g.weights(8, 8, 1, 1)).apply("logistic")
        x = x + convolve(x * gate, 8)
        self.assertEqual(transposes(g, x.reshape(2, -1) @ g.weights(240, 7)), ["2x12x10x3"])

    def test_upsampling_and_skip_connections(self) -> None:
        g = Graph()
        skip = convolve(g.input(1, 3, 8, 6), 5)
        low = convolve(skip.pool("add", [1, 1, 2, 2]), 7)
        repeated = low.reshape(1, 7, 4, 1, 3, 1).broadcast([1, 7, 4, 2, 3, 2]).reshape(1, 7, 8, 6)
        taken = low.take([0, 0, 1, 1, 2, 2, 3, 3], 2).take([2, 2, 1, 1, 0, 0], 3)
        joined = skip.concatenate(1, repeated, taken).reverse(1, 3)[:, 2:, 1:, ::2]
        self.assertEqual(transposes(g, convolve(joined, 2)), ["1x8x6x3", "1x2x7x3"])

    def test_patches_become_tokens_in_place(self) -> None:
        g = Graph()
        tokens = convolve(g.input(2, 3, 4, 5), 6).reshape(2, 6, 20).transpose(0, 2, 1)
        self.assertEqual(transposes(g, tokens + g.normal(20, 6)), ["2x4x5x3"])

    def test_loop_state_keeps_its_order(self) -> None:
        def step(i: Tensor, x: Tensor) -> Tensor:
            zero = g.constant(0, "i32")
            piece = convolve(x.dynamic_slice([zero, zero, i], [2, 4, 6]), 4).apply("tanh")
            return x.update(piece, [zero, zero, i + i])

        g = Graph()
        self.assertEqual(transposes(g, g.input(2, 4, 9).iterate(3, step)), ["2x9x4", "2x4x9"])

    def test_transpose_stays_on_the_small_side(self) -> None:
        g = Graph()
        x = convolve(g.input(1, 3, 40)[:, :, :6], 4)
        self.assertEqual(transposes(g, x.pad([0, 0, 0], [0, 0, 50], 1)), ["1x6x3", "1x4x6"])


if __name__ == "__main__":
    unittest.main()
