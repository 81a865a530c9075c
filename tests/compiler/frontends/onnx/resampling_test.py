"""Resize, and the ops that read images on grids and in regions."""

import unittest

import numpy as np

from tests.compiler.frontends.onnx.harness import Array, model, sample
from tests.compiler.frontends.onnx.layers import LayerTest, floats


class ResizeTest(LayerTest):
    def check_row(self, attributes: str, row: list[float], expected: list[float]) -> None:
        inputs = [floats(row), None, None, np.array([len(expected)])]
        self.check_layer(f"Resize<{attributes}>", inputs, [floats(expected)])

    def test_whole_factors_need_no_gather(self) -> None:
        graph = """(float[4,3] x) => (float y) {
            scales = Constant<value_floats = [0.5, 3.0]>()
            y = Resize(x, "", scales)
        }"""
        self.check(model(graph), [sample(4, 3)], [sample(4, 3)[::2].repeat(3, 1)])
        self.assertNotIn("gather", self.imported(model(graph)))

    def test_rounded_scales_mean_their_decimals(self) -> None:
        op = 'Resize<coordinate_transformation_mode = "asymmetric", nearest_mode = "floor">'
        x = sample(10)
        self.check_layer(op, [x, None, floats([0.7])], [x[np.arange(7) * 10 // 7]])
        self.check_layer(op, [x, None, floats([1.2])], [x[np.arange(12) * 10 // 12]])

    def test_filters(self) -> None:
        corners = 'coordinate_transformation_mode = "align_corners"'
        self.check_row('mode = "linear"', [0, 4], [0, 1, 3, 4])
        self.check_row(f'mode = "linear", {corners}', [0, 3], [0, 1, 2, 3])
        self.check_row(f'mode = "cubic", {corners}', [0, 32, 0], [0, 19, 32, 19, 0])
        self.check_row('mode = "linear", antialias = 1', [8, 0, 16, 0], [6, 6])
        self.check_row(
            'mode = "linear", antialias = 1, exclude_outside = 1', [1] * 5 + [0] * 5, [0.5]
        )

    def test_crop_extrapolates(self) -> None:
        op = """Resize<mode = "linear", coordinate_transformation_mode = "tf_crop_and_resize",
                       extrapolation_value = 9.0, axes = [-1]>"""
        inputs = [sample(1, 3), floats([0.25, 1.25]), None, np.array([3])]
        self.check_layer(op, inputs, [floats([[1.5, 2.5, 9]])])

    def test_refusals(self) -> None:
        x = sample(2, 3)
        self.check_layer_refused("Resize", [x], "needs either scales or sizes")
        self.check_layer_refused("Resize", [x, None, floats([2])], "needs 2 values for scales")
        self.check_layer_refused("Resize", [x, None, floats([1, 1e12])], "cannot resize axis 1")


class SamplingTest(LayerTest):
    def test_grid_padding(self) -> None:
        grid = floats([[[[0.25, 0], [-1.5, 0], [3, 0]]]])  # At 1.25, -0.5 and 4.
        rows = {"zeros": [2.25, 0.5, 0], "border": [2.25, 1, 3], "reflection": [2.25, 1.5, 1]}
        for padding, row in rows.items():
            op = f'GridSample<align_corners = 1, padding_mode = "{padding}">'
            self.check_layer(op, [sample(1, 1, 1, 3), grid], [floats([[[row]]])])

    def test_affine_grid(self) -> None:
        inputs: list[Array | None] = [floats([[[2, 0, 10], [0, 1, 0]]]), np.array([1, 1, 2, 2])]
        grid = floats([[[[9, -0.5], [11, -0.5]], [[9, 0.5], [11, 0.5]]]])
        self.check_layer("AffineGrid", inputs, [grid])

    def test_roi_align_adapts_to_each_region_however_large(self) -> None:
        x = sample(2, 1, 4, 4)
        regions = floats([[0, 0, 4, 2], [1, 1, 2, 2], [-1e12, -1e12, 1e12, 1e12]])
        y = floats([x[1, 0, :2].mean(), x[0, 0, 1, 1], 0]).reshape(3, 1, 1, 1)
        self.check_layer("RoiAlign", [x, regions, np.array([1, 0, 0])], [y])

    def test_max_roi_pool(self) -> None:
        regions = floats([[1, 0, 0, 2, 1], [0, 9, 9, 12, 12]])
        y = floats([[[[22, 23]]], [[[0, 0]]]])
        self.check_layer("MaxRoiPool<pooled_shape = [1, 2]>", [sample(2, 1, 4, 4), regions], [y])


if __name__ == "__main__":
    unittest.main()
