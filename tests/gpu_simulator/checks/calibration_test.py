"""Kernels that graphcc did not write must give NumPy's answers. This also runs on a real GPU.

Usage: calibration_test.py CALIBRATION_PTX
"""

import sys
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_array_equal

from tests.gpu_simulator.checks.device import Device


def integers(*shape, dtype=np.float32):
    """Small ones, whose sums and products are exact in any order."""
    return np.random.default_rng(shape).integers(-9, 10, shape).astype(dtype)


def collatz_steps(n):
    return 0 if n == 1 else 1 + collatz_steps(3 * n + 1 if n % 2 else n // 2)


class CalibrationTest(unittest.TestCase):
    def launch(self, name, *arguments, **sizes):
        with Device() as device:
            module = device.load(Path(sys.argv[1]).read_text())
            device.run(device.function(module, name), *arguments, **sizes)

    def test_coordinates(self):
        out = np.zeros((4 * 2, 3 * 3, 2 * 7), np.int32)
        self.launch("coordinates", out, grid=(2, 3, 4), block=(7, 3, 2))
        z, y, x = np.indices(out.shape)
        assert_array_equal(out, 10000 * z + 100 * y + x)

    def test_divergent_loop(self):
        steps, neighbours = np.zeros((2, 64), np.int32)
        self.launch("collatz", steps, neighbours, block=(64,))
        assert_array_equal(steps, [collatz_steps(n) for n in range(1, 65)])
        assert_array_equal(neighbours, steps[np.arange(64) ^ 1])

    def test_calls_and_generic_addresses(self):
        out, i = np.zeros(32, np.int32), np.arange(32)
        self.launch("calls", out)
        primes = np.array([2, 3, 5, 7, 11, 13, 17, -19])[(i + i % 3) % 8]
        expected = np.where(i == 5, -2 + 1000 * (primes + 100), primes + 100 + 2000 * i)
        assert_array_equal(out, expected)

    def test_transpose(self):
        x, out = integers(37, 21), np.zeros((21, 37), np.float32)
        self.launch("transpose", x, out, 37, 21, grid=(2, 3), block=(16, 16))
        assert_array_equal(out, x.T)

    def test_sum(self):
        x, total = integers(5000), np.zeros(1, np.float32)
        self.launch("sum", x, total, x.size, grid=(3,), block=(128,), shared=4 * 128)
        assert_array_equal(total, x.sum())

    def test_atomics(self):
        x = np.random.default_rng(0).integers(0, 200, 5 * 96).astype(np.uint8)
        counts, largest = np.zeros(16, np.int32), np.zeros(1, np.int64)
        self.launch("histogram", x, counts, largest, grid=(5,), block=(96,))
        assert_array_equal(counts, np.bincount(x % 16))
        assert_array_equal(largest, x.max())

    def test_collectives(self):
        x, out, i = integers(64, dtype=np.int32), np.zeros((9, 64), np.int32), np.arange(64)
        self.launch("collectives", x, out, block=(64,))
        warps = x.reshape(2, 32)
        assert_array_equal(out[0], x[np.where(i % 8 >= 3, i - 3, i)])
        assert_array_equal(out[1], x[np.where(i % 8 < 5, i + 3, i)])
        assert_array_equal(out[2], x[i // 8 * 8 + 5])
        assert_array_equal(out[3], np.packbits(x > 0, bitorder="little").view(np.int32)[i // 32])
        assert_array_equal(out[4], warps.min(1)[i // 32])
        assert_array_equal(out[5], warps[:, ::2].sum(1)[i // 32] * (1 - i % 2))
        assert_array_equal(out[6], (x > 0).sum())
        assert_array_equal(out[7], 6)
        assert_array_equal(out[8], 1 + i // 32)

    def test_asynchronous_copies(self):
        x, out = integers(5, 256, dtype=np.int32), np.zeros((5, 256), np.int32)
        self.launch("pipeline", x, out, 5, block=(64,))
        x[:, 3::4] = 0
        assert_array_equal(out, x[:, ::-1])

    def test_products(self):
        def bf16(x):
            return (x.view(np.uint32) >> 16).astype(np.uint16)

        for name, depth, encode, flags in [
            ("product_16", 16, np.float16, [0]),
            ("product_16", 16, bf16, [1]),
            ("product_tf32", 8, np.float32, []),
        ]:
            with self.subTest(name=name, flags=flags):
                a, b, c = integers(16, depth), integers(8, depth).T.copy(), integers(128) / 4
                expected = c + (a @ b).ravel()
                self.launch(name, encode(a), encode(b), c, *flags)
                assert_array_equal(c, expected)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
