"""Reductions, rankings, losses, Fourier transforms and random numbers."""

import math
import unittest

import numpy as np

from tests.compiler.frontends.onnx.harness import OnnxTest, model, sample


class ReductionsTest(OnnxTest):
    def test_axes(self) -> None:
        graph = """(float[2,3,4] x) => (float a, float b, float c) {
            axes = Constant<value_ints = [-1, 0]>()
            a = ReduceMean(x, axes)
            b = ReduceSum<keepdims = 0>(x)
            c = ReduceSumSquare<noop_with_empty_axes = 1>(x)
        }"""
        x = sample(2, 3, 4)
        self.check(model(graph), [x], [x.mean((0, 2), keepdims=True), x.sum(), x * x])

    def test_empty_sets(self) -> None:
        graph = """(float[0] x, int32[0] i) => (float a, float b, int32 c) {
            a = ReduceLogSumExp<keepdims = 0>(x)
            b = ReduceProd<keepdims = 0>(x)
            c = ReduceMin<keepdims = 0>(i)
        }"""
        expected = [np.float32(-math.inf), np.float32(1), np.int32(2**31 - 1)]
        self.check(model(graph), [sample(0), np.zeros(0, np.int32)], expected)
        self.check_refused(
            model("(float[0] x) => (int64 y) { y = ArgMax(x) }"), "nothing to choose"
        )

    def test_ties_and_nan(self) -> None:
        graph = """(float[2,4] x) => (int64 first, int64 last, int64 best) {
            first = ArgMax<axis = 1, keepdims = 0>(x)
            last = ArgMin<axis = 1, keepdims = 0, select_last_index = 1>(x)
            k = Constant<value_ints = [3]>()
            values, best = TopK(x, k)
        }"""
        x = np.array([[-0.0, 5, 0, 5], [1, math.nan, 9, -math.nan]], np.float32)
        expected = [np.array([1, 1]), np.array([2, 3]), np.array([[1, 3, 0], [1, 3, 2]])]
        self.check(model(graph), [x], expected)

    def test_running_totals(self) -> None:
        graph = """(double[2,70] x) => (double a, double b) {
            axis = Constant<value_int = -1>()
            a = CumSum<exclusive = 1, reverse = 1>(x, axis)
            b = LogCumSumExp<axis = 1>(x)
        }"""
        x = 100 * sample(2, 70).astype(np.float64)
        expected = [x.sum(1, keepdims=True) - x.cumsum(1), np.logaddexp.accumulate(x, 1)]
        self.check(model(graph, opset=29), [x], expected, 1e-12)

    def test_an_ignored_label_adds_neither_loss_nor_weight(self) -> None:
        graph = """(float[3,2] x, int64[3] labels, float[2] weights) => (float loss) {
            loss = SoftmaxCrossEntropyLoss<ignore_index = -100>(x, labels, weights)
        }"""
        x = np.log(np.array([[1, 3], [math.nan, 1], [1, 1]], np.float32))
        loss = np.float32((math.log(4) + 2 * math.log(2)) / 3)
        self.check(model(graph), [x, np.array([0, -100, 1]), sample(2)], [loss], 1e-6)

    def test_stft_of_a_hamming_window(self) -> None:
        graph = """(double[1,12,1] x) => (double y) {
            size = Constant<value_int = 5>()
            step = Constant<value_int = 3>()
            window = HammingWindow<output_datatype = 11>(size)
            frames = STFT(x, step, window)
            y = DFT<inverse = 1, onesided = 1>(frames, size)
        }"""
        x = sample(1, 12, 1).astype(np.float64)
        frames = np.stack([x[:, start : start + 5] for start in (0, 3, 6)], 1)
        window = (25 - 21 * np.cos(2 * np.pi * np.arange(5) / 5)) / 46
        self.check(model(graph), [x], [frames * window[:, None]], 1e-12)

    def test_random_ops_have_their_distributions(self) -> None:
        graph = """(float[1,3] logits) => (float a, float b, float c) {
            normal = RandomNormal<shape = [40000], mean = 3.0, scale = 2.0>()
            a = ReduceSumSquare<keepdims = 0>(normal)
            uniform = RandomUniformLike<low = 0.2, high = 0.4>(normal)
            flips = Bernoulli(uniform)
            b = ReduceMean<keepdims = 0>(flips)
            classes = Multinomial<sample_size = 40000>(logits)
            numbers = Cast<to = 1>(classes)
            c = ReduceMean<keepdims = 0>(numbers)
        }"""
        logits = np.log(np.array([[1, 2, 7]], np.float32))
        self.check(model(graph), [logits], list(np.array([13 * 40000, 0.3, 1.6], np.float32)), 0.02)


if __name__ == "__main__":
    unittest.main()
