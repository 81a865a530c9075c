"""Normalizations and softmax."""

import unittest

import numpy as np

from tests.compiler.frontends.onnx.harness import Array
from tests.compiler.frontends.onnx.layers import LayerTest, floats, noise, softmax


def standardize(x: Array, axes: tuple[int, ...]) -> Array:
    return floats((x - x.mean(axes, keepdims=True)) / np.sqrt(x.var(axes, keepdims=True) + 1e-5))


class NormalizationTest(LayerTest):
    def test_a_confident_log_probability_is_not_zero(self) -> None:
        x = floats([[0, -18, -18], [4, 4, -200]])
        y = floats([x[0] - np.log1p(2 * np.exp(-18.0)), x[1] - 4 - np.log(2)])
        self.check_layer("LogSoftmax", [x], [y], atol=0)

    def test_batch(self) -> None:
        x = noise(2, 3, 4)
        scale, bias, mean, variance = (abs(noise(3, 1, seed=seed)) for seed in range(4))
        inputs: list[Array | None] = [x, scale[:, 0], bias[:, 0], mean[:, 0], variance[:, 0]]
        y = (x - mean) / np.sqrt(variance + 1e-5) * scale + bias
        self.check_layer("BatchNormalization", inputs, [y])
        trained = [
            standardize(x, (0, 2)) * scale + bias,
            0.9 * mean[:, 0] + 0.1 * x.mean((0, 2)),
            0.9 * variance[:, 0] + 0.1 * x.var((0, 2)),
        ]
        self.check_layer("BatchNormalization<training_mode = 1>", inputs, trained)

    def test_instances_and_groups(self) -> None:
        x, scale, bias = noise(2, 6, 5), noise(6), noise(6, seed=1)
        y = standardize(x, (2,)) * scale[:, None] + bias[:, None]
        self.check_layer("InstanceNormalization", [x, scale, bias], [y])
        y = standardize(x.reshape(2, 2, 15), (2,)).reshape(x.shape) * scale[:, None] + bias[:, None]
        self.check_layer("GroupNormalization<num_groups = 2>", [x, scale, bias], [y])

    def test_layer_statistics_survive_a_large_mean(self) -> None:
        self.check_layer(
            "LayerNormalization<epsilon = 0.0>",
            [floats([[9998, 10002]]), floats([1, 3])],
            [floats([[-1, 3]]), floats([[10000]]), floats([[0.5]])],
        )

    def test_squares_do_not_overflow(self) -> None:
        x = np.array([1000, -1000], np.float16)
        self.check_layer("RMSNormalization", [x, np.ones_like(x)], [np.sign(x)], opset=23)
        rows = floats([[3e30, -4e30], [0, 0]])
        self.check_layer("LpNormalization", [rows], [floats([[0.6, -0.8], [0, 0]])])

    def test_lrn_of_even_size_reaches_further_up(self) -> None:
        op = "LRN<size = 2, alpha = 2.0, beta = 1.0, bias = 0.0>"
        self.check_layer(op, [floats([[1, 2, 4]])], [floats([[1 / 5, 2 / 20, 4 / 16]])])

    def test_softmax_spans_the_trailing_axes_before_opset_13(self) -> None:
        x = noise(2, 3, 4) + 200
        self.check_layer("Softmax<axis = 1>", [x], [softmax(x, 1)], opset=13)
        self.check_layer("Softmax", [x], [softmax(x, (1, 2))], opset=11)
        self.check_layer("LogSoftmax", [x], [np.log(softmax(x))])

    def test_refusals(self) -> None:
        x, vector = noise(2, 6, 5), noise(6)
        self.check_layer_refused("LayerNormalization", [x, vector], "cannot broadcast")
        self.check_layer_refused(
            "GroupNormalization<num_groups = 4>", [x, vector, vector], "cannot divide 6 channels"
        )


if __name__ == "__main__":
    unittest.main()
