"""Long graphs need no deep stack, and large ones compile to the same right code on any cores."""

import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

from benchmarks import scale_graphs

CUDA = ["--backend=cuda", "--ptxas=none"]
STACK_BYTES = 512 << 10  # Too little for one frame for each of LONG ops.
LONG = 20_000


def hlo_chain(ops):
    lines = [f"v{i + 1} = f32[2] subtract(v{i}, v0)" for i in range(ops)]
    return "\n".join(["HloModule m", "ENTRY e {", "v0 = f32[2] parameter(0)", *lines, "}"])


class ScaleTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def graphcc(self, command, model, *flags, cores=None):
        def restrict():
            resource.setrlimit(resource.RLIMIT_STACK, (STACK_BYTES, STACK_BYTES))
            os.sched_setaffinity(0, cores or os.sched_getaffinity(0))

        subprocess.run(
            ["graphcc", command, "-", *flags],
            input=model.encode(),
            preexec_fn=restrict,
            check=True,
        )

    def results(self, model, inputs, *flags):
        arrays, outputs = self.folder / "in.npz", self.folder / "out.npz"
        np.savez(arrays, *inputs)
        self.graphcc("run", model, f"--inputs={arrays}", f"--outputs={outputs}", *flags)
        with np.load(outputs) as results:
            return list(results.values())

    def test_long_chain_runs_on_a_small_stack(self):
        for backend in ["cpu", "interpreter"]:
            (y,) = self.results(hlo_chain(LONG), [np.float32([1, -2])], f"--backend={backend}")
            np.testing.assert_array_equal(y, [1 - LONG, 2 * (LONG - 1)])

    def test_every_graph_is_planned_on_a_small_stack(self):
        plan = self.folder / "plan.mlir"
        for name, graph in scale_graphs.GRAPHS.items():
            with self.subTest(name):
                self.graphcc("compile", graph(LONG), "--emit=hlo", "-o", plan)
                self.assertIn("hlo.workspace_bytes", plan.read_text())

    def test_long_gradient_compiles_for_a_gpu_on_a_small_stack(self):
        ptx = self.folder / "kernels.ptx"
        flags = ["--grad=0", "--cotangents", "--emit=ptx", "-o", ptx, *CUDA]
        self.graphcc("compile", scale_graphs.pendulum(LONG // 4), *flags)
        self.assertIn(".entry", ptx.read_text())

    def test_partitions_do_not_depend_on_the_cores(self):
        model, output = scale_graphs.layers(1500), self.folder / "model.o"
        for flags in [[], CUDA]:
            self.graphcc("compile", model, "-o", output, *flags)
            on_all = output.read_bytes()
            one = {min(os.sched_getaffinity(0))}
            self.graphcc("compile", model, "-o", output, *flags, cores=one)
            self.assertTrue(output.read_bytes() == on_all, flags)

    def test_partitioned_kernels_agree_with_the_interpreter(self):
        model = scale_graphs.branches(1000)
        rng = np.random.default_rng(0)
        inputs = rng.random((model.splitlines()[0].count("%arg"), 64, 64), np.float32)
        expected = self.results(model, inputs, "--backend=interpreter")
        np.testing.assert_allclose(self.results(model, inputs), expected, rtol=1e-5)


if __name__ == "__main__":
    unittest.main()
