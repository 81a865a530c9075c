import os
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_array_equal

from tests.tools.python.support import AFFINE, Case, with_itself
from tools.python import graphcc


class CompileTest(Case):
    def test_writes_what_the_program_writes(self):
        cpus = ["x86-64-v2", "x86-64-v3"]
        output = self.compile(AFFINE, "a.o", name="m", cpu=cpus, verify=True, target=None)
        flags = ["--name", "m", "--cpu", ",".join(cpus)]
        command = ["graphcc", "compile", "model.mlir", "-o", "b.o", *flags]
        subprocess.run(command, cwd=self.folder, check=True)
        self.assertEqual(output.read_bytes(), (self.folder / "b.o").read_bytes())
        self.assertIn("m_create", (self.folder / "a.h").read_text())

    def test_shapes_are_tuples_or_text(self):
        for shape in [(4, 5), "4x5"]:
            [entry] = self.load(with_itself("add", "?x?xf32"), shape={"x": shape}).entries.values()
            self.assertEqual(entry.outputs[0].shape, (4, 5))

    def test_constants_are_arrays_or_files(self):
        b = np.arange(6, dtype=np.float32).reshape(2, 3)
        np.save(self.folder / "b.npy", b)
        for value in [b, self.folder / "b.npy"]:
            model = self.load(AFFINE, constant={"params['b']": value})
            assert_array_equal(model(b + 1)[1], (b + 1) * b)

    def test_file_may_start_with_a_dash(self):
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(self.folder)
        self.write("-m.mlir", AFFINE)
        self.assertTrue(graphcc.compile("-m.mlir", "-m.o").exists())

    def test_errors_have_the_programs_message(self):
        with self.assertRaisesRegex(graphcc.CompileError, "stablehlo.frobnicate"):
            self.compile(with_itself("frobnicate", "f32"))
        with self.assertRaisesRegex(graphcc.CompileError, "--no-such-flag"):
            self.compile(AFFINE, no_such_flag=1)
        with self.assertRaisesRegex(graphcc.CompileError, "absent.onnx"):
            graphcc.compile("absent.onnx", self.folder / "model.o")
        with self.assertRaisesRegex(TypeError, "for a JAX function"):
            self.compile(AFFINE, args=(1.0,))
        for model in [b"module {}", {"prefill": abs}, [abs], None]:
            with self.assertRaisesRegex(TypeError, "model must be a JAX function, a file"):
                graphcc.compile(model, self.folder / "model.o", args=(1.0,))

    def test_import_leaves_the_command_fast(self):
        script = "import sys, tools.python.graphcc._launcher; print(*sys.modules)"
        modules = subprocess.check_output([sys.executable, "-S", "-c", script], text=True).split()
        self.assertFalse({"numpy", "jax", "subprocess", "ctypes", "typing"} & set(modules))


if __name__ == "__main__":
    unittest.main()
