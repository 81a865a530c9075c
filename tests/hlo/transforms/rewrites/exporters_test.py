"""What exporters put around products and windows is absorbed by them."""

import math
import unittest

from tests.hlo.transforms.rewrites.graph import Graph, Tensor


def attend(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    """Takes [batch, token, head, feature], and spells every step as PyTorch's exporter does."""
    batch, tokens, heads, features = query.shape

    def by_head(x: Tensor) -> Tensor:
        _, length, groups, _ = x.shape
        x = x.transpose(0, 2, 1, 3).reshape(batch, groups, 1, length, features)
        x = x.broadcast([batch, groups, heads // groups, length, features])
        return x.reshape(batch, heads, length, features)

    key = by_head(key).reshape(batch * heads, -1, features).transpose(0, 2, 1)
    scores = (by_head(query) * 0.6) @ (key.reshape(batch, heads, features, -1) * 0.6)
    mixed = (scores.softmax() @ by_head(value)).transpose(0, 2, 1, 3).reshape(batch, tokens, -1)
    return mixed @ query.graph.weights(heads * features, 3)


class ExportersTest(unittest.TestCase):
    def test_attention_copies_nothing(self) -> None:
        for batch, tokens, groups in ((1, 5, 6), (2, 5, 6), (1, 1, 3), (2, 1, 3), (2, 1, 1)):
            with self.subTest(batch=batch, tokens=tokens, groups=groups):
                g = Graph()
                key, value = (g.input(batch, 7, groups, 4) for _ in range(2))
                rewritten = g.rewrite("", attend(g.input(batch, tokens, 6, 4), key, value))
                self.assertEqual(rewritten.shapes("transpose"), [])
                spread = rewritten.shapes("broadcast_in_dim")
                self.assertEqual([shape for shape in spread if shape.endswith("x4")], [])

    def test_shared_operand_on_either_side(self) -> None:
        g = Graph()
        left = g.input(2, 1, 4, 5).broadcast([2, 3, 4, 5]) @ g.input(2, 3, 5, 6)
        right = g.input(2, 3, 4, 5) @ g.input(3, 5, 6).broadcast([2, 3, 5, 6])
        self.assertEqual(g.rewrite("", left, right).shapes("broadcast_in_dim"), [])

    def test_transposes_merge_across_a_reshape(self) -> None:
        g = Graph()
        merged = g.input(4, 6, 5).transpose(1, 0, 2).reshape(2, 12, 5).transpose(2, 1, 0)
        self.assertEqual(len(g.rewrite("", merged).shapes("transpose")), 1)
        apart = g.input(4, 6).transpose(1, 0).reshape(4, 6).transpose(1, 0)
        self.assertEqual(len(g.rewrite("", apart).shapes("transpose")), 2)

    def test_cache_is_updated_where_it_lies(self) -> None:
        g = Graph()
        cache = g.input(2, 3, 9, 4).transpose(2, 1, 0, 3).put([7, 0, 2, 5, 1], g.input(5, 3, 2, 4))
        self.assertEqual(
            g.rewrite("", cache.transpose(2, 1, 0, 3)).shapes("transpose"), ["5x2x3x4"]
        )

    def test_windows_take_over_padding(self) -> None:
        low, high = [0, 0, 1], [0, 0, 2]
        for zero, lowest, pads in ((0, -math.inf, 0), (1, 0, 2)):
            g = Graph()
            convolved = g.input(2, 3, 7).pad(low, high, zero).convolve(g.weights(4, 3, 3))
            pooled = g.input(2, 3, 7).pad(low, high, lowest).pool("maximum", [1, 1, 2])
            self.assertEqual(len(g.rewrite("", convolved, pooled).shapes("pad")), pads)


if __name__ == "__main__":
    unittest.main()
