"""Links models for other targets, runs them there, and compares their results with the host's."""

import io
import os
import re
import tempfile
import unittest
from pathlib import Path

import numpy as np

from tests.targets import platforms
from tests.targets.models import Model, all_models, entries
from tests.targets.platforms import PROGRAMS, Platform, run

OPS = ["--ops", PROGRAMS / "ops.pbtxt"]


def new_folder() -> Path:
    return Path(tempfile.mkdtemp(dir=os.environ["TEST_TMPDIR"]))


def run_on_host(model: Model, folder: Path) -> list[np.ndarray]:
    (folder / f"{model.name}.mlir").write_text(model.text)
    np.savez(folder / "in.npz", *model.inputs)
    files = ["--inputs", "in.npz", "--outputs", "out.npz"]
    run("graphcc", "run", f"{model.name}.mlir", *files, cwd=folder)
    with np.load(folder / "out.npz") as outputs:
        return list(outputs.values())


def inputs_of(models: list[Model]) -> bytes:
    return b"".join(x.tobytes() for model in models for x in model.inputs)


def compare(model: Model, actual: np.ndarray, expected: np.ndarray) -> None:
    if model.rtol > 0:
        np.testing.assert_allclose(actual, expected, rtol=model.rtol, atol=model.atol)
        return
    np.testing.assert_array_equal(actual, expected)
    np.testing.assert_array_equal(
        np.signbit(actual[actual == 0]), np.signbit(expected[actual == 0])
    )


class ResultsTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.sources = new_folder()
        cls.models = all_models()
        every = {model.name: model for model in cls.models + entries()}
        cls.expected = {name: run_on_host(model, cls.sources) for name, model in every.items()}

    def check(self, platform: Platform, extension: str = ".o", count: int | None = None):
        folder, models = new_folder(), self.models[:count]
        files = [folder / f"{model.name}{extension}" for model in models]
        for file in files:
            source = self.sources / f"{file.stem}.mlir"
            run("graphcc", "compile", source, "-o", file, *platform.flags)
            self.assertEqual(platforms.unexpected_symbols(file, platform.symbols), [], file.name)
        self.check_results(platforms.run_driver(platform, files, inputs_of(models)), models, files)

    def check_entries(self, platform: Platform, file_symbols: str = ""):
        models, file = entries(), new_folder() / "entries.o"
        weights = file.with_name("données.weights")
        sources = [self.sources / f"{model.name}.mlir" for model in models]
        run("graphcc", "compile", *sources, "-o", file, "--weights", weights, *platform.flags)
        symbols = f"{platform.symbols}|{file_symbols}"
        self.assertEqual(platforms.unexpected_symbols(file, symbols), [])
        self.assertLess(weights.stat().st_size, 1.5 * 130 * 203 * 4, "a weight is stored twice")
        written = platforms.run_driver(platform, [file], weights.read_bytes() + inputs_of(models))
        self.check_results(written, models, [file] * len(models))

    def check_results(self, written: bytes, models: list[Model], files: list[Path]):
        stream = io.BytesIO(written)
        deepest = 0
        for model, file in zip(models, files, strict=True):
            outputs, stack_bytes = platforms.read_results(stream, self.expected[model.name])
            bound = re.search(r"_STACK_BYTES (\d+)", file.with_suffix(".h").read_text())
            self.assertLessEqual(stack_bytes, int(bound[1]), model.name)
            deepest = max(deepest, stack_bytes)
            for i, actual in enumerate(outputs):
                with self.subTest(model=model.name, output=i):
                    compare(model, actual, self.expected[model.name][i])
        self.assertEqual(stream.read(), b"")
        self.assertGreater(deepest, 0, "the driver does not see the stack")

    def check_kernel(self, platform: Platform):
        file = new_folder() / "custom.o"
        run("graphcc", "gen-ops", *OPS, "--header", file.with_name("ops.h"))
        run("graphcc", "compile", PROGRAMS / "custom.mlir", *OPS, "-o", file, *platform.flags)
        x = np.array([10, 20, 30], np.float32)
        written = platforms.run_driver(platform, [file], x.tobytes(), [PROGRAMS / "kernel.c"])
        expected = [10, 20, 30, 3, ord("a"), ord("b"), ord("c"), 2, 7, 0.5, ord("e")]
        self.assertEqual(np.frombuffer(written[:-4], np.float32).tolist(), expected)

    def test_windows(self):
        self.check(platforms.windows("x86_64-w64-mingw32"), ".obj")

    def test_windows_library_with_variants(self):
        platform = platforms.windows("x86_64-windows-gnu", "--cpu", "x86-64,x86-64-v3,x86-64-v4")
        self.check(platform, ".a", count=3)

    def test_windows_msvc(self):
        # MinGW's linker stands in for Microsoft's, and lends its own stack probe.
        helpers = ("-Wl,--defsym,__chkstk=___chkstk_ms,--defsym,_fltused=0",)
        self.check(platforms.windows("x86_64-windows-msvc", libraries=helpers), ".lib", count=3)

    def test_aarch64(self):
        self.check(platforms.aarch64())

    def test_aarch64_library_with_variants(self):
        self.check(platforms.aarch64("--cpu", "generic,neoverse-n1"), ".a", count=3)

    def test_webassembly(self):
        self.check(platforms.webassembly())

    def test_webassembly_library_with_instances(self):
        self.check(platforms.with_instances(platforms.webassembly()), ".a", count=3)

    def test_cortex_m0(self):
        self.check(platforms.cortex_m("thumbv6m-none-eabi", "cortex-m0"))

    def test_cortex_m4_with_single_precision(self):
        self.check(platforms.cortex_m("thumbv7em-none-eabihf", "cortex-m4"))

    def test_cortex_m7_with_double_precision(self):
        self.check(platforms.cortex_m("thumbv7em-none-eabihf", "cortex-m7"))

    def test_cortex_m33_library_with_instances(self):
        platform = platforms.cortex_m("thumbv8m.main-none-eabi", "cortex-m33")
        self.check(platforms.with_instances(platform), ".a", count=3)

    def test_windows_entries_with_a_weights_file(self):
        self.check_entries(platforms.windows("x86_64-windows-gnu"), platforms.WINDOWS_FILES)

    def test_aarch64_entries_with_a_weights_file(self):
        self.check_entries(platforms.aarch64(), platforms.POSIX_FILES)

    def test_webassembly_entries_with_a_weights_file(self):
        self.check_entries(platforms.with_instances(platforms.webassembly()))

    def test_cortex_m_entries_with_a_weights_file(self):
        self.check_entries(platforms.cortex_m("thumbv6m-none-eabi", "cortex-m0"))

    def test_windows_kernel(self):
        self.check_kernel(platforms.windows("x86_64-windows-gnu"))

    def test_webassembly_kernel(self):
        self.check_kernel(platforms.webassembly())

    def test_cortex_m_kernel(self):
        self.check_kernel(platforms.cortex_m("thumbv7em-none-eabihf", "cortex-m4"))


if __name__ == "__main__":
    unittest.main()
