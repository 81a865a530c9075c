"""The gradients of whole ONNX layers, as the frontend lowers them, against central differences."""

import unittest

import numpy as np

from tests.compiler.frontends.onnx.harness import OnnxTest, model

STEP = 1e-6

# Each makes y from a tensor x of shape [2, 2, 4], and a vector v of length 4.
LAYERS = [
    "y = Softmax<axis = 1>(x)",
    "y = LogSoftmax(x)",
    "y = LayerNormalization(x, v, v)",
    "y = Gelu(x)",
    'y = Gelu<approximate = "tanh">(x)',
    "y = ReduceLogSumExp(x)",
    "y = ReduceL2(x)",
    "y = MaxPool<kernel_shape = [3], pads = [1, 1]>(x)",
    "y, n = MaxPool<kernel_shape = [2], strides = [2]>(x)",
    "y = AveragePool<kernel_shape = [3], strides = [2], pads = [1, 1]>(x)",
    "y = Conv<pads = [1, 1]>(x, x)",
    "y = ConvTranspose<strides = [2]>(x, x)",
    's = Constant<value_ints = [2, 2, 7]>() y = Resize<mode = "cubic">(x, , , s)',
    "s = Constant<value_ints = [2, 2, 7]>() y = Resize(x, , , s)",
    "k = Constant<value_ints = [2]>() y, n = TopK(x, k)",
    """t = Constant<value_ints = [2, 8, 2]>()
    a = Constant<value_ints = [1, 4, 1]>() w = Tile(x, a) u = Concat<axis = 1>(x, x)
    r = Reshape(u, t)
    y = LSTM<hidden_size = 2, direction = "bidirectional">(x, w, r)""",
    """n = Constant<value = int64 {3}>() go = Constant<value = bool {1}>()
    y = Loop<body = step (int64 i, bool c, double[2, 2, 4] h) => (bool d, double[2, 2, 4] g) {
        d = Identity(c) m = Mul(h, v) g = Sin(m)
    }>(n, go, x)""",
]


class LayersTest(OnnxTest):
    def outputs(self, layer, x, v, *flags):
        graph = f"""(double[2, 2, 4] x, double[4] v) => (double loss) {{
            {layer}
            wave = Sin(y)
            loss = ReduceSum<keepdims = 0>(wave)
        }}"""
        np.savez(self.folder / "in.npz", x, v)
        result = self.graphcc("run", model(graph), "--inputs=in.npz", "--outputs=out.npz", *flags)
        self.assertEqual(result.returncode, 0, result.stderr)
        with np.load(self.folder / "out.npz") as outputs:
            return list(outputs.values())

    def test_an_input_that_decides_a_shape_is_refused(self):
        graph = """(double stop) => (double loss) {
            zero = Constant<value = double {0}>() one = Constant<value = double {1}>()
            steps = Range(zero, stop, one)
            loss = ReduceSum<keepdims = 0>(steps)
        }"""
        np.savez(self.folder / "in.npz", np.float64(3))
        flags = ["--inputs=in.npz", "--outputs=out.npz", "--grad=stop"]
        result = self.graphcc("run", model(graph), *flags)
        self.assertEqual(result.returncode, 1)
        self.assertIn("input 'stop' at compile time, so --grad cannot name it", result.stderr)

    def test_layers(self):
        rng = np.random.default_rng(0)
        x, dx = rng.normal(size=(2, 2, 2, 4))
        v, dv = rng.normal(size=(2, 4))
        for layer in LAYERS:
            with self.subTest(layer):
                _, of_x, of_v = self.outputs(layer, x, v, "--grad=x,v", "--verify")
                ahead, behind = (
                    self.outputs(layer, x + h * dx, v + h * dv, "--backend=interpreter")[0]
                    for h in (STEP, -STEP)
                )
                slope = np.vdot(of_x, dx) + np.vdot(of_v, dv)
                np.testing.assert_allclose(slope, (ahead - behind) / (2 * STEP), rtol=1e-6)


if __name__ == "__main__":
    unittest.main()
