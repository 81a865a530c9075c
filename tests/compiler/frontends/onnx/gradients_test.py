"""Ops have PyTorch's slopes at their corners, and finite ones far from them."""

import unittest

import numpy as np

from tests.compiler.frontends.onnx.harness import OnnxTest, model

POINTS = np.array([-100, -3, 0, 3, 100], np.float32)
SELU_SLOPE = 1.0507009873554805


class CornersTest(OnnxTest):
    def run_with(self, graph: str, *flags: str) -> list[np.ndarray]:
        return list(self.outputs_of(model(graph), [POINTS], *flags).values())

    def test_slopes(self) -> None:
        decay = np.exp(-3)
        selu = SELU_SLOPE * 1.6732632423543772
        cases = {
            "Abs(x)": [-1, -1, 0, 1, 1],
            "Celu<alpha = 3.0>(x)": [0, np.exp(-1), 1, 1, 1],
            "Clip(x, zero, three)": [0, 0, 1, 1, 0],
            "Elu<alpha = 2.0>(x)": [0, 2 * decay, 2, 1, 1],
            "HardSigmoid<alpha = 0.25, beta = 0.25>(x)": [0, 0, 0.25, 0, 0],
            "HardSwish(x)": [0, 0, 0.5, 1, 1],
            "LeakyRelu<alpha = 0.5>(x)": [0.5, 0.5, 0.5, 1, 1],
            "Mish(x)": [0, -0.0933931, 0.6, 1.0211069, 1],
            "PRelu(x, three)": [3, 3, 3, 1, 1],
            "Relu(x)": [0, 0, 0, 1, 1],
            "Selu(x)": [0, selu * decay, selu, SELU_SLOPE, SELU_SLOPE],
            "Softplus(x)": [0, decay / (1 + decay), 0.5, 1 / (1 + decay), 1],
        }
        for op, slopes in cases.items():
            with self.subTest(op):
                graph = f"""(float[5] x) => (float loss, float[5] y)
                    <float zero = {{0}}, float three = {{3}}> {{
                    y = {op}
                    loss = ReduceSum<keepdims = 0>(y)
                }}"""
                _, values, gradient = self.run_with(graph, "--grad=x")
                np.testing.assert_allclose(values, self.run_with(graph)[1], 1e-6, 1e-30)
                np.testing.assert_allclose(gradient, slopes, 1e-5, 1e-6)


if __name__ == "__main__":
    unittest.main()
