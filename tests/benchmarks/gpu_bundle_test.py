"""Packs a bundle of small cases, and runs its checking half on the simulator."""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

from benchmarks.gpu import results, workers

MODEL = """
func.func @main(%x: tensor<?x40xf32> loc("x"), %y: tensor<40x8xf32>) -> tensor<?x8xf32> {
  %product = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0]
      : (tensor<?x40xf32>, tensor<40x8xf32>) -> tensor<?x8xf32>
  %result = stablehlo.tanh %product : tensor<?x8xf32>
  return %result : tensor<?x8xf32>
}
"""

WORKER = """
import os, sys
from benchmarks.gpu import workers

def do(job):
    if job == "crashes":
        os.abort()
    print("========= Invalid __global__ read" if job == "strays" else "========= COMPUTE-SANITIZER")
    return {"failure": None}

workers.serve(sys.argv[1:], do)
"""


class BundleTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def add_case(self, name, error=0.0, model=MODEL):
        case = self.folder / "cases" / name
        case.mkdir(parents=True)
        x, y = (np.random.default_rng(0).normal(0, 0.3, s).astype("f4") for s in [(9, 40), (40, 8)])
        expected = np.tanh(x @ y)
        expected[2, 3] += error
        (case / "model.mlir").write_text(model)
        np.savez(case / "inputs.npz", x=x, arg1=np.asfortranarray(y))
        np.savez(case / "expected.npz", expected)
        spec = {"models": ["model.mlir"], "flags": [], "rtol": 1e-5, "atol": 1e-5}
        (case / "case.json").write_text(json.dumps(spec))

    def python(self, *arguments, status, **options):
        done = subprocess.run([sys.executable, *arguments], capture_output=True, **options)
        output = (done.stdout + done.stderr).decode()
        self.assertEqual(done.returncode, status, output)
        return output

    def pack(self, cases, status=0):
        flags = ["--graphcc", shutil.which("graphcc"), "--workloads=", "-o", self.folder / "bundle"]
        return self.python("-m", "benchmarks.gpu.packing", cases, *flags, status=status)

    def check(self, *flags, status):
        """Runs outside the checkout, as on another machine."""
        command = ["bundle/run.py", "results", "--jobs=1", *flags]
        self.python(*command, status=status, cwd=self.folder)
        return results.load(self.folder / "results.json")["checks"]["results"]

    def test_tells_right_results_from_wrong(self):
        self.add_case("off", error=1e-3)
        self.add_case("right")
        self.pack(shutil.make_archive(self.folder / "cases", "xztar", self.folder / "cases"))
        found = self.check(status=1)
        self.assertRegex(found["off"], "element 19 is .* 1 of 72 differ")
        self.assertIsNone(found["right"])
        self.assertEqual(self.check("--only=r*", status=0), {"right": None})

    def test_names_a_case_that_does_not_compile(self):
        self.add_case("broken", model=MODEL.replace("tanh", "tanh2"))
        self.assertRegex(self.pack(self.folder / "cases", status=1), "compile broken.*tanh2")

    def test_one_fault_hides_no_other_job(self):
        jobs = ["first", "crashes", "strays", "last"]
        outcomes = workers.run([sys.executable, "-c", WORKER], jobs)
        failures = {job: outcome["failure"] for job, outcome in outcomes}
        self.assertRegex(failures.pop("crashes"), "Aborted")
        self.assertEqual(
            failures, {"first": None, "strays": "Invalid __global__ read", "last": None}
        )

    def test_table_gives_speed_and_share_of_bandwidth(self):
        def row(size, ours, xla):
            systems = {"graphcc": {"seconds": ours}, "XLA": {"seconds": xla}}
            return {"group": "memory", "bytes": size, "machine": "a GPU", "systems": systems}

        rows = {"copy": row(200, 2e-4, 1e-4), "sum": row(100, 1e-4, 3e-4)}
        table = results.markdown({"checks": {}, "rows": rows})
        self.assertIn("| `sum` | 100 | 300 | 3.00x | 50% of a copy's bandwidth |", table)


if __name__ == "__main__":
    unittest.main()
