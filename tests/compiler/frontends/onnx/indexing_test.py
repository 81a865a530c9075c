"""Gathers, scatters, and the selections that must be known at compile time."""

import unittest

import numpy as np

from tests.compiler.frontends.onnx.harness import OnnxTest, model, sample


class IndexingTest(OnnxTest):
    def test_negative_indices_count_from_the_end(self) -> None:
        graph = """(float[2,3,4] x, int64[2,1,2] i) => (float a, float b, float c) {
            a = Gather<axis = -2>(x, i)
            b = GatherElements<axis = 1>(x, i)
            c = GatherND<batch_dims = 1>(x, i)
        }"""
        x, i = sample(2, 3, 4), np.array([[[-1, 2]], [[0, -3]]])
        tuples = np.array([[x[0, -1, 2]], [x[1, 0, -3]]])
        self.check(model(graph), [x, i], [x[:, i], np.take_along_axis(x[..., :2], i, 1), tuples])

    def test_indices_out_of_range_are_clamped_or_dropped(self) -> None:
        graph = """(float[3] x, int64[3] i) => (float a, float b) {
            a = Gather(x, i)
            b = ScatterElements<reduction = "add">(x, i, x)
        }"""
        expected = np.array([[3, 1, 2], [1, 5, 3]], np.float32)
        self.check(model(graph), [sample(3), np.array([2**62, -(2**63), 1])], list(expected))

    def test_a_known_index_is_a_slice(self) -> None:
        graph = """(float[2,3] x) => (float y) {
            i = Constant<value_int = -1>()
            y = Gather<axis = 1>(x, i)
        }"""
        self.check(model(graph), [sample(2, 3)], [sample(2, 3)[:, -1]])
        self.assertNotIn("stablehlo.gather", self.imported(model(graph)))
        self.check_refused(model(graph.replace("-1", "3")), "index 3 for a dimension of size 3")

    def test_an_integer_mean_rounds_down_and_cannot_overflow(self) -> None:
        graph = """(int64[3] x, int64[3,1] i, int64[3] u) => (int64 y) {
            y = ScatterND<reduction = "mean">(x, i, u)
        }"""
        top = 2**63 - 1
        inputs = [np.array([top, -1, 9]), np.array([[0], [-2], [0]]), np.array([top, -2, top - 3])]
        self.check(model(graph, opset=29), inputs, [np.array([top - 1, -2, 9])])

    def test_each_sample_writes_its_cache_at_its_own_place(self) -> None:
        graph = """(float[2,3] x, float[2,2] u, int64[2] i, int64[2] j) => (float a, float b) {
            a = TensorScatter<axis = 1>(x, u, i)
            b = TensorScatter<axis = 1, mode = "circular">(x, u, j)
        }"""
        inputs = [np.zeros((2, 3), np.float32), sample(2, 2), np.array([1, 0]), np.array([2, 4])]
        expected = np.array([[[0, 1, 2], [3, 4, 0]], [[2, 0, 1], [0, 3, 4]]], np.float32)
        self.check(model(graph, opset=24), inputs, list(expected))

    def test_one_hot_and_reversed_sequences(self) -> None:
        graph = """(float[2,3] x, int64[3] i, int64[3] lengths, float[2] v) => (float a, float b) {
            depth = Constant<value_int = 2>()
            a = OneHot<axis = 0>(i, depth, v)
            b = ReverseSequence(x, lengths)
        }"""
        inputs = [sample(2, 3), np.array([0, -1, -3]), np.array([2, 1, 0]), sample(2)]
        expected = np.array([[[2, 1, 1], [1, 2, 1]], [[4, 2, 3], [1, 5, 6]]], np.float32)
        self.check(model(graph), inputs, list(expected))

    def test_selections_need_their_input_at_compile_time(self) -> None:
        graph = """(float[2,2] x) => (int64 a, float b, int64 c, int64 d, int64 e) {
            a = NonZero(x)
            b, c, d, e = Unique(x)
        }"""
        x = np.array([[3, 0], [-2, 3]], np.float32)
        unique = [part.ravel() for part in np.unique(x, True, True, True)]
        self.check(model(graph), [x], [np.array(np.nonzero(x)), *unique])
        self.check_refused(model(graph), "--constant x=")


if __name__ == "__main__":
    unittest.main()
