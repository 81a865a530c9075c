"""Deletes barriers and waits from the PTX inside graphcc's libraries, and expects a report."""

import ctypes
import re
import subprocess
import tempfile
import unittest
from ctypes import byref, c_void_p
from pathlib import Path

import numpy as np

from tests.gpu_simulator.checks.device import Device, DeviceTest

TRANSPOSE = """
func.func @main(%x: tensor<480x640xf32>) -> tensor<640x480xf32> {
  %y = stablehlo.transpose %x, dims = [1, 0] : (tensor<480x640xf32>) -> tensor<640x480xf32>
  return %y : tensor<640x480xf32>
}"""

PRODUCT = """
func.func @main(%a: tensor<128x256xf16>, %b: tensor<256x64xf16>) -> tensor<128x64xf32> {
  %y = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0]
      : (tensor<128x256xf16>, tensor<256x64xf16>) -> tensor<128x64xf32>
  return %y : tensor<128x64xf32>
}"""

BARRIER = rb"bar(rier)?\.sync\s+0;"
WAIT = rb"cp\.async\.wait_\w+\s*\d*;"
# Which of the two it is depends on the warp that runs first.
UNORDERED = "race with|read of unwritten memory"


class DeletionsTest(DeviceTest):
    def compile(self, model):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "model.mlir").write_text(model)
        command = "graphcc compile model.mlir --backend cuda --ptxas none -o model.so"
        subprocess.run(command.split(), cwd=self.folder, check=True, stdout=subprocess.DEVNULL)
        return (self.folder / "model.so").read_bytes()

    def result(self, library, inputs, like):
        path = self.folder / f"{hash(library)}.so"
        path.write_bytes(library)
        model, instance = ctypes.CDLL(str(path)), c_void_p()
        output = np.zeros(like.shape, like.dtype)
        with Device() as device:
            self.assertEqual(model.model_create(None, byref(instance)), 0)
            try:
                sources = (c_void_p * len(inputs))(*map(device.upload, inputs))
                target = device.upload(output)
                self.assertEqual(model.model_invoke(instance, sources, byref(target)), 0)
                device.download(target, output)
            finally:
                model.model_destroy(instance)
        return output

    def check(self, model, inputs, expected, instruction, report):
        """The first `instruction` in the PTX is overwritten with blanks."""
        library = self.compile(model)
        np.testing.assert_array_equal(self.result(library, inputs, expected), expected)
        broken, count = re.subn(instruction, lambda found: b" " * len(found[0]), library, count=1)
        self.assertEqual(count, 1)
        with self.assert_fails("LAUNCH_FAILED", report):
            self.result(broken, inputs, expected)

    def check_product(self, instruction, report):
        random = np.random.default_rng(0)
        a, b = (random.integers(-4, 5, size).astype("f4") for size in [(128, 256), (256, 64)])
        self.check(PRODUCT, [np.float16(a), np.float16(b)], a @ b, instruction, report)

    def test_transpose_without_its_barrier(self):
        x = np.arange(480 * 640, dtype=np.float32).reshape(480, 640)
        self.check(TRANSPOSE, [x], x.T, BARRIER, UNORDERED)

    def test_product_without_a_barrier(self):
        self.check_product(BARRIER, UNORDERED)

    def test_product_without_its_wait(self):
        self.check_product(WAIT, "copy that has not been waited for.*\n.*\n.*ldmatrix")


if __name__ == "__main__":
    unittest.main()
