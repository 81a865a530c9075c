"""Element-wise ops, activations, casts and quantization."""

import math
import unittest

import numpy as np

from tests.compiler.frontends.onnx.harness import OnnxTest, model, sample

INF = math.inf
NAN = math.nan


class ArithmeticTest(OnnxTest):
    def test_inputs_broadcast_from_the_last_dimension(self) -> None:
        graph = """(float[2,1,4] x, float[3,1] y, float z) => (float a, float b, float c) {
            a = Sub(x, y)
            b = Max(x, y, z)
            less = Less(x, y)
            c = Where(less, z, y)
        }"""
        x, y, z = sample(2, 1, 4), sample(3, 1), np.float32(2.5)
        expected = [x - y, np.maximum(np.maximum(x, y), z), np.where(x < y, z, y)]
        self.check(model(graph), [x, y, z], expected)

    def test_old_broadcasting_names_an_axis(self) -> None:
        graph = "(float[2,3,4] x, float[3] y) => (float z) { z = Add<broadcast=1, axis=1>(x, y) }"
        x, y = sample(2, 3, 4), sample(3)
        self.check(model(graph, opset=6), [x, y], [x + y[:, None]])

    def test_integer_rules(self) -> None:
        graph = """(int32[4] x, int32[4] y, float half) => (int32 a, int32 b, int32 c, int32 d) {
            a = Mod(x, y)
            b = Mod<fmod = 1>(x, y)
            c = Div(x, y)
            magnitude = Abs(x)
            d = Pow(magnitude, half)
        }"""
        x, y = np.array([7, -7, 9, -16], np.int32), np.array([3, 3, -2, -4], np.int32)
        expected = np.array([[1, 2, -1, 0], [1, -1, 1, 0], [2, -2, -4, 4], [2, 2, 3, 4]], np.int32)
        self.check(model(graph), [x, y, np.float32(0.5)], list(expected))

    def test_activations_stay_accurate_in_their_tails(self) -> None:
        graph = """(double[5] x) => (double a, double b, double c) {
            a = Softplus(x)
            b = Elu<alpha = 2.0>(x)
            c = Gelu<approximate = "tanh">(x)
        }"""
        x = np.array([-8, -1e-12, 0, 3, 800])
        inner = math.sqrt(8 / math.pi) * (x + 0.044715 * x**3)
        elu = np.where(x > 0, x, 2 * np.expm1(np.minimum(x, 0)))
        self.check(model(graph), [x], [np.logaddexp(0, x), elu, x / (1 + np.exp(-inner))], 1e-12)

    def test_casts_to_eight_bits(self) -> None:
        graph = """(float[5] x) => (float a, float b, float c) {
            saturated = Cast<to = 17>(x)
            a = Cast<to = 1>(saturated)
            overflowed = Cast<to = 17, saturate = 0>(x)
            b = Cast<to = 1>(overflowed)
            exponent = Cast<to = 24>(x)
            c = Cast<to = 1>(exponent)
        }"""
        rows = [
            [1.1, 4, 1000, INF, NAN],
            [1.125, 4, 448, 448, NAN],
            [1.125, 4, NAN, NAN, NAN],
            [2, 4, 1024, 2.0**127, NAN],
        ]
        x, *expected = np.array(rows, np.float32)
        self.check(model(graph, opset=24), [x], expected)

    def test_quantization_in_blocks_rounds_to_even_and_saturates(self) -> None:
        graph = """(float[1,5] x, float[1,3] s, int8[1,3] z) => (int8 q, float y) {
            q = QuantizeLinear<block_size = 2>(x, s, z)
            y = DequantizeLinear<block_size = 2>(q, s, z)
        }"""
        x = np.array([[2.5, 3.5, 1000, -3, -1000]], np.float32)
        inputs = [x, np.array([[1, 2, 4]], np.float32), np.array([[1, 0, -8]], np.int8)]
        codes = np.array([[3, 5, 127, -2, -128]], np.int8)
        self.check(model(graph), inputs, [codes, np.array([[2, 4, 254, -4, -480]], np.float32)])

    def test_packed_codes(self) -> None:
        graph = """(uint8[2,3] x, uint8[18] block) => (uint8 words, uint8 codes, float y) {
            words = Pack<bits = 3>(x)
            count = Constant<value_int = 3>()
            codes = Unpack<bits = 3>(words, count)
            y = DequantizePacked<format = "gguf:q4_0", shape = [32]>(block)
        }"""
        x = np.array([[1, 2, 7], [0, 0, 4]], np.uint8)
        block = np.frombuffer(np.float16(0.25).tobytes() + bytes(range(0x90, 0xA0)), np.uint8)
        y = np.array([*range(-8, 8)] + [1] * 16, np.float32) / 4
        words = np.array([[0b11_010_001, 1], [0, 1]], np.uint8)
        self.check(model(graph, opset=29), [x, block], [words, x, y])

    def test_features(self) -> None:
        text = """<ir_version: 10, opset_import: ["" : 21, "ai.onnx.ml" : 1]>
        main (float[2,2] x) => (float y) {
            filled = ai.onnx.ml.Imputer<imputed_value_floats = [5.0, 7.0]>(x)
            scaled = ai.onnx.ml.Scaler<offset = [1.0, 3.0], scale = [2.0, 0.5]>(filled)
            unit = ai.onnx.ml.Normalizer<norm = "L1">(scaled)
            y = ai.onnx.ml.LinearRegressor<coefficients = [4.0, 8.0], intercepts = [1.0]>(unit)
        }"""
        x = np.array([[4, 0], [0, 19]], np.float32)
        self.check(text, [x], [np.array([[6], [7]], np.float32)])

    def test_refusals(self) -> None:
        for node, phrase in [
            ("Add(x, v)", "do not broadcast to one shape: f32[2,3], f32[2]"),
            ("Clip(x, v)", "needs one element for input 'min'"),
            ('Gelu<approximate = "fast">(x)', "none of none, tanh"),
            ("QuantizeLinear(x, v)", "needs the shape [3] for input 'y_scale'"),
        ]:
            graph = f"(float[2,3] x, float[2] v) => (float y) {{ y = {node} }}"
            self.check_refused(model(graph), phrase)


if __name__ == "__main__":
    unittest.main()
