"""Convolutions and pools."""

import itertools
import unittest

import numpy as np

from tests.compiler.frontends.onnx.harness import Array, sample
from tests.compiler.frontends.onnx.layers import LayerTest, floats, noise


def convolve(x: Array, w: Array, strides: tuple[int, int] = (1, 1)) -> Array:
    windows = np.lib.stride_tricks.sliding_window_view(x, w.shape[2:], (2, 3))
    y: Array = np.einsum("nchwij,mcij->nmhw", windows[:, :, :: strides[0], :: strides[1]], w)
    return y


class ConvolutionTest(LayerTest):
    def test_groups_strides_and_uneven_padding(self) -> None:
        x, w, bias = noise(2, 4, 5, 7), noise(6, 2, 2, 3), noise(6)
        padded = np.pad(x, [(0, 0), (0, 0), (1, 0), (2, 3)])
        groups = [convolve(padded[:, :2], w[:3], (2, 1)), convolve(padded[:, 2:], w[3:], (2, 1))]
        y = np.concatenate(groups, 1) + bias[:, None, None]
        self.check_layer(
            "Conv<group = 2, strides = [2, 1], pads = [1, 2, 0, 3]>", [x, w, bias], [y]
        )

    def test_same_padding_puts_its_odd_element_at_either_end(self) -> None:
        x, w = sample(1, 1, 3), floats([[[1, 10]]])
        self.check_layer('Conv<auto_pad = "SAME_UPPER">', [x, w], [floats([[[21, 32, 3]]])])
        self.check_layer('Conv<auto_pad = "SAME_LOWER">', [x, w], [floats([[[10, 21, 32]]])])

    def test_transposed_with_a_stride_that_divides_the_kernel_along_one_axis(self) -> None:
        x, w = noise(2, 4, 3, 5), noise(4, 3, 4, 3)
        y = np.zeros((2, 6, 9, 11), np.float32)
        for c, i, j in itertools.product(range(4), range(3), range(5)):
            window = y[:, c // 2 * 3 : c // 2 * 3 + 3, 2 * i : 2 * i + 4, 2 * j : 2 * j + 3]
            window += x[:, c, i, j, None, None, None] * w[c]
        op = """ConvTranspose<group = 2, strides = [2, 2], pads = [3, 1, 0, 2],
                              output_padding = [1, 0]>"""
        self.check_layer(op, [x, w], [y[:, :, 3:, 1:-2]])

    def test_transposed_spreads_infinity_no_further_than_its_kernel(self) -> None:
        inputs: list[Array | None] = [floats([[[np.inf, 1]]]), sample(1, 1, 3)]
        self.check_layer(
            "ConvTranspose<strides = [2]>", inputs, [floats([[[np.inf] * 3 + [2, 3]]])]
        )

    def test_quantized_padding_is_the_zero_point_and_results_saturate(self) -> None:
        x, w = np.array([[[10, 12, 255]]], np.uint8), np.array([[[2, 3]], [[1, 0]]], np.uint8)
        x_zero, w_zero = np.array(10, np.uint8), np.array([0, 1], np.uint8)
        sums = np.array([[[0, 6, 739], [0, -2, -245]]], np.int32)
        self.check_layer("ConvInteger<pads = [1, 0]>", [x, w, x_zero, w_zero], [sums])
        self.check_layer(
            "QLinearConv<pads = [1, 0]>",
            [x, floats(1), x_zero, w, floats([1, 2]), w_zero, floats(2), x_zero],
            [np.array([[[10, 13, 255], [10, 8, 0]]], np.uint8)],
        )

    def test_deformed_by_half_a_pixel(self) -> None:
        x, w = noise(1, 2, 4, 5), noise(3, 2, 2, 2)
        offsets = np.zeros((1, 8, 3, 4), np.float32)
        offsets[:, 1::2] = 0.5
        shifted = (x + np.pad(x[..., 1:], [(0, 0)] * 3 + [(0, 1)])) / 2
        self.check_layer("DeformConv", [x, w, offsets], [convolve(shifted, w)])

    def test_col2im_adds_overlapping_blocks(self) -> None:
        inputs: list[Array | None] = [sample(1, 3, 2), np.array([1, 5]), np.array([1, 3])]
        self.check_layer("Col2Im<strides = [1, 2]>", inputs, [floats([[[[1, 3, 7, 4, 6]]]])])

    def test_causal_state_carries_over(self) -> None:
        self.check_layer(
            "CausalConvWithState",
            [floats([[[3]]]), floats([[[100, 10, 1]]]), None, floats([[[1, 2]]])],
            [floats([[[123]]]), floats([[[2, 3]]])],
            opset=27,
        )

    def test_refusals(self) -> None:
        x, w = noise(1, 4, 5), noise(2, 4, 3)
        self.check_layer_refused("Conv<group = 2>", [x, w], "4 input channels, which do not suit")
        self.check_layer_refused("Conv<strides = [0]>", [x, w], "for strides, but has [0]")
        self.check_layer_refused("Conv<dilations = [3]>", [x, w], "spans 7 elements of axis 2")
        self.check_layer_refused("Conv<kernel_shape = [2]>", [x, w], "a kernel of [3]")


class PoolingTest(LayerTest):
    def test_indices_are_those_of_the_first_maximum(self) -> None:
        x = floats([[[[1, 5, 5], [0, 2, 7]], [[-np.inf] * 3] * 2]])
        y = floats([[[[1, 5], [1, 7]], [[-np.inf] * 2] * 2]])
        op = """MaxPool<kernel_shape = [2, 2], strides = [1, 2], pads = [1, 1, 0, 0],
                        storage_order = {}>"""
        self.check_layer(op.format(0), [x], [y, np.array([[[[0, 1], [0, 5]], [[6, 7], [6, 7]]]])])
        self.check_layer(op.format(1), [x], [y, np.array([[[[0, 2], [0, 5]], [[6, 8], [6, 8]]]])])

    def test_ceil_mode_never_counts_its_padding(self) -> None:
        op = "AveragePool<kernel_shape = [3], strides = [2], pads = [1, 0], ceil_mode = 1, {}>"
        x = sample(1, 1, 5)
        self.check_layer(op.format("count_include_pad = 0"), [x], [floats([[[1.5, 3, 4.5]]])])
        self.check_layer(op.format("count_include_pad = 1"), [x], [floats([[[1, 3, 4.5]]])])

    def test_ceil_mode_starts_no_window_in_padding(self) -> None:
        op = "MaxPool<kernel_shape = [2], strides = [2], pads = [0, 1], ceil_mode = 1>"
        self.check_layer(op, [-sample(1, 1, 4).astype(np.int8)], [np.array([[[-1, -3]]], np.int8)])

    def test_norms_and_global_pools(self) -> None:
        x = floats([[[3, -4, 0, 12]]])
        self.check_layer("LpPool<kernel_shape = [2]>", [x], [floats([[[5, 4, 12]]])])
        self.check_layer("GlobalLpPool<p = 1>", [x], [floats([[[19]]])])
        large = np.full((1, 1, 4), 60000, np.float16)
        self.check_layer("GlobalAveragePool", [large], [large[..., :1]])

    def test_unpool(self) -> None:
        self.check_layer(
            "MaxUnpool<kernel_shape = [2], strides = [2]>",
            [sample(1, 1, 2), np.array([[[1, 2]]])],
            [floats([[[0, 1, 2, 0]]])],
        )


if __name__ == "__main__":
    unittest.main()
