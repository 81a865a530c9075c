import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.testing import assert_array_equal

from tests.tools.python.support import AFFINE, Case, with_itself
from tools.python import graphcc

X = np.arange(6, dtype=np.float32).reshape(2, 3)
B = X * X + 1

SQUARE = """
func.func @main(%x: tensor<192x192xf32>) -> tensor<192x192xf32> {
  %0 = stablehlo.dot_general %x, %x, contracting_dims = [1] x [0]
      : (tensor<192x192xf32>, tensor<192x192xf32>) -> tensor<192x192xf32>
  return %0 : tensor<192x192xf32>
}
"""


def thread_count():
    return len(list(Path("/proc/self/task").iterdir()))


class CallTest(Case):
    def test_by_position_or_name(self):
        model = self.load(AFFINE)
        for outputs in [model(X, B), model(params_b=B, x=X), model(X, **{"params['b']": B})]:
            assert_array_equal(outputs, (X - B, X * B))
        [entry] = model.entries.values()
        self.assertEqual([str(each) for each in entry.inputs][1], "params['b']: float32[2, 3]")
        self.assertEqual([each.name for each in entry.outputs], ["difference", "product"])

    def test_bad_arguments(self):
        model = self.load(AFFINE)
        misaligned = np.zeros(25, np.uint8)[1:].view(np.float32).reshape(2, 3)
        for args, kwargs, error, message in [
            ((X,), {}, TypeError, "needs a value for 'params"),
            ((X, B, B), {}, TypeError, "has 2 inputs, not 3"),
            ((X, B), {"x": X}, TypeError, "'x' is given twice"),
            ((X,), {"b": B}, TypeError, "has no input 'b'"),
            ((X.astype(float), B), {}, TypeError, "'x' must be float32, not float64"),
            ((X.astype(">f4"), B), {}, TypeError, "'x' must be float32, not >f4"),
            ((X.tolist(), B), {}, TypeError, "'x' must be an array of float32, not list"),
            (({"x": X, "b": B},), {}, TypeError, "not dict; pass a pytree as its leaves"),
            ((X.reshape(3, 2), B), {}, ValueError, r"shape \(2, 3\), not \(3, 2\)"),
            ((1.0, B), {}, ValueError, r"shape \(2, 3\), not \(\)"),
            ((np.asfortranarray(X), B), {}, ValueError, "'x' must be contiguous"),
            ((misaligned, B), {}, ValueError, "aligned"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(error, message):
                model(*args, **kwargs)

    def test_element_types(self):
        types = {"i1": "?", "i4": "i1", "ui4": "u1", "f16": "f2", "f64": "f8"}
        types |= {"complex<f32>": "c8", "complex<f64>": "c16"}
        types |= {f"i{8 * n}": f"i{n}" for n in (1, 2, 4, 8)}
        types |= {f"ui{8 * n}": f"u{n}" for n in (1, 2, 4, 8)}
        for element, dtype in types.items():
            x = np.array([0, 1, 3], dtype)
            result = self.load(with_itself("add", f"3x{element}"))(x)
            assert_array_equal(result, x + x, strict=True)

    def test_types_that_numpy_lacks(self):
        for element, one, two in [
            ("bf16", b"\x80\x3f", b"\x00\x40"),
            ("f8E5M2", b"\x3c", b"\x40"),
            ("f8E4M3FN", b"\x38", b"\x40"),
        ]:
            model = self.load(with_itself("add", f"1x{element}"))
            self.assertEqual(model(np.frombuffer(one, f"V{len(one)}")).tobytes(), two)
        with self.assertRaisesRegex(ValueError, "from -8 to 7"):
            self.load(with_itself("add", "1xi4"))(np.array([8], np.int8))

    def test_scalars_and_empty_arrays(self):
        self.assertEqual(self.load(with_itself("add", "f32"))(1.25), 2.5)
        model = self.load(with_itself("add", "i8"))
        self.assertEqual((model(3), model(np.int8(4))), (6, 8))
        self.assertRaises(TypeError, model, 1.5)
        self.assertRaises(OverflowError, model, 300)
        self.assertEqual(self.load(with_itself("add", "0x3xf32"))(X[:0]).shape, (0, 3))

    def test_callers_outputs(self):
        [entry] = self.load(AFFINE, alias={"x": "difference"}).entries.values()
        x, b, product = X.copy(), B.copy(), np.empty_like(X)
        entry.invoke([x, b], [x, product])
        assert_array_equal((x, product), (X - B, X * B))
        rows = np.zeros((3, 3), np.float32)
        for inputs, outputs, message in [
            ([x, b], [b, product], "'difference' overlaps 'params"),
            ([x, b], [product, product], "'product' overlaps 'difference'"),
            ([rows[:2], b], [rows[1:], product], "'difference' overlaps 'x'"),
            ([x, b], [x, np.broadcast_to(product, (2, 3))], "'product' is read-only"),
        ]:
            with self.assertRaisesRegex(ValueError, message):
                entry.invoke(inputs, outputs)

    def test_threads(self):
        before = thread_count()
        x = np.random.default_rng(0).integers(-4, 4, (8, 192, 192)).astype(np.float32)
        expected = np.einsum("bij,bjk->bik", x, x)
        with graphcc.load(self.compile(SQUARE), threads=3) as model:
            self.assertEqual(thread_count(), before + 2)
            with ThreadPoolExecutor(4) as callers:
                assert_array_equal(list(callers.map(model, x)), expected)
        with self.assertRaisesRegex(graphcc.ModelError, "closed"):
            model(x[0])

    def test_entries_are_chosen_by_fit_or_by_name(self):
        paths = {op: self.write(op, with_itself(op, "?x3xf32")) for op in ("add", "multiply")}
        shapes = {"add:x": (2, 3), "multiply:x": (1, 3)}
        model = graphcc.load(graphcc.compile(paths, self.folder / "m.so", shape=shapes))
        assert_array_equal(model(X), X + X)
        assert_array_equal(model(X[1:]), X[1:] * X[1:])
        with self.assertRaisesRegex(TypeError, r"fit none:\n  add\(x: float32\[2, 3\]"):
            model(X[0])
        model = graphcc.load(graphcc.compile(paths, self.folder / "m.so", shape={"x": (2, 3)}))
        assert_array_equal(model.entries["multiply"](X), X * X)
        self.assertRaisesRegex(TypeError, "fit several", model, X)

    def test_state(self):
        library = graphcc.compile(
            "tests/compiler/interface/programs/recorder", self.folder / "recorder.so"
        )
        first, second = graphcc.load(library), graphcc.load(library)

        def calls(model):
            _, count, _, _ = model(x=X[0])
            return int(count)

        self.assertEqual([calls(first), calls(first), calls(second)], [1, 2, 1])
        first.reset()
        self.assertEqual([calls(first), calls(second)], [1, 2])


if __name__ == "__main__":
    unittest.main()
