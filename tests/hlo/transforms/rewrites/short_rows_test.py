"""Tensors such as [n, 3] are computed with `n` last, or one component at a time."""

import unittest

from tests.hlo.transforms.rewrites.graph import Graph, Tensor


def offsets(x: Tensor, y: Tensor) -> Tensor:
    return y.reshape(1, *y.shape) - x.reshape(x.shape[0], 1, -1)


def attraction(d: Tensor) -> Tensor:
    return (d * ((d * d).reduce("add", 2, keep=True) + 1).apply("power", -1.5)).reduce("add", 1)


class ShortRowsTest(unittest.TestCase):
    def test_loop_over_vectors_transposes_only_its_ends(self) -> None:
        def step(_: Tensor, x: Tensor) -> Tensor:
            turned = x[:, 1:].concatenate(1, x[:, :1]) + g.normal(3)
            return turned / ((turned * x).reduce("add", 1, keep=True).apply("abs") + 1)

        g = Graph()
        rewritten = g.rewrite("--hlo-assign-layouts", g.input(101, 3).iterate(3, step))
        self.assertEqual(rewritten.shapes("transpose"), ["3x101", "101x3"])

    def test_one_cheap_op_is_not_worth_two_transposes(self) -> None:
        g = Graph()
        rewritten = g.rewrite("--hlo-assign-layouts", g.input(500, 3) + g.normal(3))
        self.assertEqual(rewritten.shapes("transpose"), [])

    def test_batch_of_tiny_products(self) -> None:
        g = Graph()
        product = g.input(50, 2, 3) @ g.input(50, 3, 4) @ g.input(50, 4, 5)
        rewritten = g.rewrite("--hlo-expand-thin-dots --hlo-assign-layouts", product)
        self.assertEqual(rewritten.shapes("reduce"), ["2x4x50", "2x5x50"])

    def test_wide_and_small_products_stay(self) -> None:
        g = Graph()
        products = g.input(50, 3) @ g.input(3, 40), g.input(2, 3, 3) @ g.input(2, 3, 3)
        self.assertEqual(g.rewrite("--hlo-expand-thin-dots", *products).shapes("reduce"), [])

    def test_pairs_are_split_into_components(self) -> None:
        for targets, sources, components in ((21, 45, 3), (9, 700, 2), (130, 9, 4)):
            g = Graph()
            d = offsets(g.input(targets, components), g.input(sources, components))
            results = attraction(d), d.reduce("maximum", 0, 2), d[:, :, 1:2]
            rewritten = g.rewrite("--hlo-split-components", *results)
            self.assertEqual(rewritten.shapes("subtract"), [f"{targets}x{sources}"] * components)

    def test_pairs_that_are_needed_whole_stay_whole(self) -> None:
        g = Graph()
        d = offsets(g.input(21, 3), g.input(45, 3))
        rewritten = g.rewrite("--hlo-split-components", attraction(d), d)
        self.assertEqual(rewritten.shapes("subtract"), ["21x45x3"])


if __name__ == "__main__":
    unittest.main()
