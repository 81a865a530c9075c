"""A product or a concatenation stores its result where the ops after it want it."""

import unittest

from tests.hlo.transforms.rewrites.graph import Graph, Tensor


def count_kernels(g: Graph, y: Tensor) -> int:
    passes = "--cpu-pack-dots --hlo-fold-constants --cpu-fuse"
    return g.rewrite(passes, y).text.count("hlo.fusion")


class EpilogueTest(unittest.TestCase):
    def test_product_is_stored_split_into_heads(self) -> None:
        g = Graph()
        heads = (g.input(13, 20) @ g.weights(20, 72)).reshape(13, 3, 24).transpose(1, 0, 2)
        self.assertEqual(count_kernels(g, (heads + g.input(3, 1, 24)).apply("tanh")), 1)

    def test_transposed_rows_get_their_own_kernel(self) -> None:
        g = Graph()
        y = (g.input(13, 20) @ g.weights(20, 72)).reshape(13, 3, 24).transpose(2, 0, 1)
        self.assertEqual(count_kernels(g, y), 2)

    def test_concatenation_takes_the_ops_after_it(self) -> None:
        g = Graph()
        joined = g.input(1, 3, 16).concatenate(0, g.input(5, 3, 16)).transpose(1, 0, 2)
        self.assertEqual(count_kernels(g, joined * g.input(3, 6, 16)), 1)


if __name__ == "__main__":
    unittest.main()
