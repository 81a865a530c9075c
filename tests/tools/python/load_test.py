import gc
import shutil
import subprocess
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_array_equal

from tests.tools.python.support import AFFINE, Case, with_itself
from tools.python import graphcc

ADD, MULTIPLY = with_itself("add", "f32"), with_itself("multiply", "f32")

OPS = """
version: 1
op {
  name: "Scale"
  input { name: "x" type: "f32" shape: "[]" }
  output { name: "y" type: "f32" shape: "[]" }
}
"""
KERNEL = """
#include "ops.h"
int Scale_cpu(graphcc_call* call, const Scale_arguments* args) {
  if (*args->x.data < 0) return graphcc_fail(call, "x is negative");
  *args->y.data = FACTOR * *args->x.data;
  return 0;
}
"""
SCALE = """
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.custom_call @Scale(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
"""


class LoadTest(Case):
    def run_command(self, text):
        subprocess.run(text.split(), cwd=self.folder, check=True)

    def test_recompiled_library_has_the_new_code(self):
        old, new = self.load(ADD), self.load(MULTIPLY)
        shutil.copyfile(
            self.compile(with_itself("divide", "f32"), "other.so"), self.folder / "model.so"
        )
        overwritten = graphcc.load(self.folder / "model.so")
        self.assertEqual([old(3.0), new(3.0), overwritten(3.0)], [6, 9, 1])

    def test_entry_keeps_the_library_until_it_is_collected(self):
        gc.collect()
        [entry] = self.load(ADD).entries.values()
        gc.collect()
        self.assertEqual(entry(3.0), 6)
        self.assertIn("model.so", Path("/proc/self/maps").read_text())
        del entry
        gc.collect()
        self.assertNotIn("model.so", Path("/proc/self/maps").read_text())

    def test_names(self):
        self.assertEqual(self.load(ADD, name="unlike_the_file").name, "unlike_the_file")
        self.compile(ADD, "add.o")
        self.compile(MULTIPLY, "multiply.o")
        self.run_command("cc -shared add.o multiply.o -o both.so")
        self.assertEqual(graphcc.load(self.folder / "both.so", name="multiply")(3.0), 9)
        with self.assertRaisesRegex(graphcc.ModelError, "add, multiply"):
            graphcc.load(self.folder / "both.so")

    def test_kernels(self):
        library = self.compile(SCALE, ops=[self.write("ops.pbtxt", OPS)])
        self.write("scale.c", KERNEL)
        self.run_command("graphcc gen-ops --ops ops.pbtxt --header ops.h")
        models = []
        for factor in (2, 5):
            self.run_command(f"cc -shared -fPIC -DFACTOR={factor} scale.c -o scale.so")
            models.append(graphcc.load(library, kernels=[self.folder / "scale.so"]))
        self.assertEqual([model(3.0) for model in models], [6, 15])
        with self.assertRaisesRegex(graphcc.ModelError, "Scale.*x is negative") as raised:
            models[0](-1.0)
        self.assertEqual(raised.exception.status, 15)
        with self.assertRaisesRegex(graphcc.ModelError, "Scale_cpu_.*kernels="):
            graphcc.load(library)

    def test_weights_in_a_file(self):
        b = np.random.default_rng(0).random((200, 300), np.float32)
        weights, moved = self.folder / "model.weights", self.folder / "moved"
        text = AFFINE.replace("2x3", "200x300")
        library = self.compile(text, constant={"params['b']": b}, weights=weights)
        assert_array_equal(graphcc.load(library)(b)[1], b * b)
        weights.rename(moved)
        assert_array_equal(graphcc.load(library, weights=moved)(b)[1], b * b)
        self.assertRaisesRegex(graphcc.ModelError, "model.weights", graphcc.load, library)
        weights.write_bytes(moved.read_bytes()[:-1000] + bytes(1000))
        self.assertRaisesRegex(graphcc.ModelError, "checksum", graphcc.load, library)
        graphcc.load(library, skip_checksum=True).close()

    def test_refusals(self):
        cut = self.compile(ADD, "cut.so")
        cut.write_bytes(cut.read_bytes()[:1000])
        self.write("empty.c", "int nothing;")
        self.run_command("cc -shared empty.c -o empty.so")
        for path, message in [
            (cut, "not a whole shared library"),
            (self.write("text.so", "text"), "not a whole shared library"),
            (self.compile(ADD, "object.o"), "compile to NAME.so"),
            (self.compile(ADD, "arm.so", target="aarch64-linux-gnu"), "for x86-64 Linux"),
            (self.folder / "empty.so", "holds no model"),
            (self.compile(ADD, "bare.so", runtime="none"), "without --runtime none"),
            (self.compile(ADD, "gpu.so", backend="cuda", ptxas="none"), "for a GPU"),
        ]:
            with self.subTest(path.name), self.assertRaisesRegex(graphcc.ModelError, message):
                graphcc.load(path)
        self.assertRaises(FileNotFoundError, graphcc.load, self.folder / "absent.so")
        self.assertRaises(ValueError, graphcc.load, self.compile(ADD), threads=2**32 + 1)


if __name__ == "__main__":
    unittest.main()
