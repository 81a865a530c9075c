"""Needs JAX, which Bazel's tests lack. Run it from the root, with graphcc on PATH."""

import collections
import functools
import unittest

import jax
import jax.numpy as jnp
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from tests.tools.python.load_test import OPS
from tests.tools.python.support import Case
from tools.python import graphcc

Layer = collections.namedtuple("Layer", ["w", "unused", "b"])
X = np.arange(6, dtype=np.float32).reshape(2, 3) / 7
LAYER = Layer(X.T.copy(), np.int32(0), np.float32([1, -1]))


def dense(layer, x, *, scale):
    return {"y": jnp.tanh(x @ layer.w + layer.b) * scale, "sum": x.sum()}


class JaxTest(Case):
    def trace(self, function, *args, **options):
        return graphcc.load(graphcc.compile(function, self.folder / "f.so", args=args, **options))

    def test_every_leaf_is_an_input(self):
        for function in [dense, jax.jit(dense), jax.jit(dense, keep_unused=True)]:
            model = self.trace(function, LAYER, X, kwargs={"scale": 1.0})
            expected = jax.tree.leaves(dense(LAYER, X, scale=3.0))
            for result, value in zip(model(*LAYER, x=X, scale=3.0), expected, strict=True):
                assert_allclose(result, value, rtol=1e-6)

    def test_static_and_donated_arguments(self):
        @functools.partial(jax.jit, static_argnums=0, donate_argnums=1)
        def power(n, x):
            return x**n

        [entry] = self.trace(power, 2, jax.ShapeDtypeStruct((2, 3), np.float32)).entries.values()
        self.assertEqual(entry.inputs[0].paired_with, 0)
        assert_array_equal(entry(X), X * X)

    def test_symbolic_shape(self):
        x = jax.ShapeDtypeStruct(jax.export.symbolic_shape("batch, 3"), np.float32)
        assert_array_equal(self.trace(lambda x: -x, x, dim={"batch": 2})(X), -X)

    def test_an_entry_for_each_size(self):
        x = jax.ShapeDtypeStruct(jax.export.symbolic_shape("batch, 3"), np.float32)
        model = self.trace(lambda x: -x, x, dim={"batch": [1, 2]})
        self.assertEqual(list(model.entries), ["batch1", "batch2"])
        assert_array_equal(model(X), -X)

    def test_entries_with_gradients_and_a_weights_file(self):
        w = np.random.default_rng(0).standard_normal((3, 200), np.float32)

        def loss(x):
            return jnp.tanh(x @ w).mean()

        x = jax.ShapeDtypeStruct(jax.export.symbolic_shape("batch, 3"), np.float32)
        model = self.trace(loss, x, dim={"batch": [1, 2]}, grad="x", weights=self.folder / "w")
        for rows in [X[1:], X]:
            for result, value in zip(model(rows), jax.value_and_grad(loss)(rows), strict=True):
                assert_allclose(result, value, atol=1e-6)

    def test_jax_arrays_and_bfloat16(self):
        x = jnp.asarray(X, jnp.bfloat16)
        assert_array_equal(self.trace(lambda x: x + x, x)(x), np.asarray(x + x), strict=True)
        self.assertEqual(self.trace(lambda x: x + x, x[0, 0])(1.25), 2.5)

    def test_linear_algebra_for_either_backend(self):
        a = X @ X.T + np.eye(2, dtype=np.float32)
        assert_allclose(self.trace(jnp.linalg.cholesky, a)(a), np.linalg.cholesky(a), rtol=1e-6)
        graphcc.compile(jnp.linalg.cholesky, self.folder / "gpu.o", args=(a,), backend="cuda")

    def test_custom_op(self):
        def scale(x):
            return jax.ffi.ffi_call("Scale", jax.ShapeDtypeStruct((), np.float32))(x)

        ops = self.write("ops.pbtxt", OPS)
        output = graphcc.compile(scale, self.folder / "f.o", args=(1.0,), ops=ops)
        self.assertIn(b"Scale_cpu_", output.read_bytes())


if __name__ == "__main__":
    unittest.main()
