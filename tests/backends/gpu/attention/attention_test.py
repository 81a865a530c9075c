"""Attention on the GPU against NumPy in double precision."""

import subprocess
import unittest

import numpy as np

from tests.backends.gpu.attention.graph import Graph, Tensor
from tests.hlo.transforms.expand.algorithms.programs import Array, run

# For values of about 1. The narrow types round each logit, and so change its weight.
TOLERANCES = {"f32": 3e-6, "tf32": 1e-3, "f16": 4e-3, "bf16": 3e-2}
SCALE = 6.0


def softmax(logits: Array, axis: int = -1) -> Array:
    powers = np.exp(logits - logits.max(axis, keepdims=True))
    return powers / powers.sum(axis, keepdims=True)


class Case:
    """Heads h, queries q, keys k, features d of the keys and e of the values; g shares keys."""

    def __init__(self, kind: str, layouts: str = "hqd hkd hke", **sizes: int) -> None:
        self.graph = Graph(**sizes)
        self.kind = kind
        self.element = kind.replace("tf32", "f32")
        self.layouts = layouts.split()
        self.rng = np.random.default_rng(0)
        # Every type holds these exactly.
        self.q, self.k, self.v = (
            self.rng.integers(-32, 33, self.graph.shape(letters)) / 32 for letters in self.layouts
        )
        self.rows = "hgq" if "g" in sizes else "hq"

    def input(self, array: Array, letters: str) -> Tensor:
        return self.graph.convert(self.graph.input(array, letters), self.element)

    def logits(self) -> tuple[Tensor, Array]:
        q, k, _ = self.layouts
        scores = self.graph.dot(self.input(self.q, q), self.input(self.k, k), "d")
        expected = np.einsum(f"{q},{k}->{self.rows}k", self.q, self.k) / SCALE
        return self.graph.map("divide", scores, SCALE), expected

    def mix(self, weights: Tensor, expected: Array) -> tuple[Tensor, Array]:
        v = self.layouts[2]
        values = self.input(self.v, v)
        factors = (weights, values) if v[0] == "h" else (values, weights)
        result = self.graph.spread(self.graph.dot(*factors, "k"), self.rows[::-1] + "e")
        return result, np.einsum(f"{self.rows}k,{v}->{result.letters}", expected, self.v)

    def check(self, *results: tuple[Tensor, Array], is_fused: bool = True) -> None:
        text = self.graph.text(*(self.graph.convert(x, "f32") for x, _ in results))
        flags = "cuda --allow-tf32" if self.kind == "tf32" else "cuda"
        command = f"graphcc compile - --name m --emit hlo -o - --backend {flags}".split()
        plan = subprocess.check_output(command, input=text, text=True)
        np.testing.assert_equal(plan.count("dot_general"), 2 if is_fused else 0)
        for actual, (_, expected) in zip(run(text, self.graph.inputs, flags), results, strict=True):
            np.testing.assert_allclose(actual, expected, rtol=0, atol=TOLERANCES[self.kind])

    def check_plain(self, is_fused: bool = True) -> None:
        logits, expected = self.logits()
        self.check(self.mix(self.graph.softmax(logits, "k"), softmax(expected)), is_fused=is_fused)


class AttentionTest(unittest.TestCase):
    def setUp(self) -> None:
        self.enterContext(np.errstate(invalid="ignore"))

    def test_ragged_lengths_with_tokens_outermost(self) -> None:
        for kind in TOLERANCES:
            with self.subTest(kind):
                Case(kind, "qhd khd khe", h=2, q=70, k=261, d=24, e=40).check_plain()

    def test_features_that_fill_no_vector_and_keys_in_columns(self) -> None:
        for kind in "f32", "f16":
            with self.subTest(kind):
                Case(kind, "hqd hdk hke", h=2, q=19, k=37, d=16, e=21).check_plain()

    def test_largest_heads(self) -> None:
        for kind in "f32", "tf32", "bf16":
            with self.subTest(kind):
                Case(kind, h=1, q=16, k=128, d=128, e=128).check_plain()

    def test_long_tiles_for_few_blocks(self) -> None:
        for kind in "f32", "bf16":
            with self.subTest(kind):
                Case(kind, h=1, q=16, k=256, d=16, e=16).check_plain()

    def test_tiles_for_many_blocks(self) -> None:
        for kind, heads, queries in ("f32", 140, 17), ("f32", 270, 33), ("f16", 270, 65):
            with self.subTest(kind=kind, heads=heads):
                Case(kind, h=heads, q=queries, k=9, d=8, e=8).check_plain()

    def test_causal_mask_of_heads_that_share_keys(self) -> None:
        case = Case("bf16", "qhgd khd khe", h=2, g=3, r=6, q=25, k=33, d=16, e=16)
        g = case.graph
        logits, expected = case.logits()
        # The softmax sees one dimension of heads.
        logits = g.reshape(g.spread(logits, "hgqk"), "rqk")
        is_seen = g.map("compare GE,", g.spread(g.iota("q"), "rqk"), g.iota("k"))
        weights = g.reshape(g.softmax(g.map("select", is_seen, logits, -np.inf), "k"), "hgqk")
        case.check(case.mix(weights, softmax(np.where(np.tri(25, 33), expected, -np.inf))))

    def check_special_rows(self, kind: str, zeroes_nan: bool) -> None:
        case = Case(kind, h=1, q=9, k=300, d=8, e=8)
        bias = np.zeros((9, 300))
        bias[0] = bias[1, :260] = bias[2, 5:] = bias[3, 100:290] = -np.inf
        bias[4, 7], bias[5, 140] = np.nan, np.inf
        bias[6] = bias[7, :200] = -(2.0**127) * 1.5
        case.v[0, 299, 3] = np.inf
        g = case.graph
        logits, expected = case.logits()
        weights = g.softmax(g.map("add", logits, case.input(bias, "qk")), "k")
        expected = softmax(expected + bias)
        if zeroes_nan:
            weights = g.map("select", g.map("compare NE,", weights, weights), 0, weights)
            expected = np.nan_to_num(expected)
        case.check(case.mix(weights, expected))

    def test_masked_and_infinite_rows(self) -> None:
        self.check_special_rows("f32", zeroes_nan=False)
        self.check_special_rows("tf32", zeroes_nan=False)

    def test_rows_that_pytorch_zeroes(self) -> None:
        self.check_special_rows("f32", zeroes_nan=True)
        self.check_special_rows("bf16", zeroes_nan=True)

    def test_softmax_along_the_queries_stays_apart(self) -> None:
        case = Case("f32", h=2, q=16, k=16, d=8, e=8)
        logits, expected = case.logits()
        case.check(case.mix(case.graph.softmax(logits, "q"), softmax(expected, 1)), is_fused=False)

    def test_weights_that_are_returned_stay_apart(self) -> None:
        case = Case("f32", h=2, q=16, k=24, d=8, e=8)
        logits, expected = case.logits()
        weights = case.graph.softmax(logits, "k"), softmax(expected)
        case.check(case.mix(*weights), weights, is_fused=False)

    def test_wide_heads_stay_apart(self) -> None:
        Case("f32", h=1, q=16, k=24, d=8, e=136).check_plain(is_fused=False)


if __name__ == "__main__":
    unittest.main()
