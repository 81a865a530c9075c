"""What the tests of both build systems share: an installation, a project, and what it must do."""

import glob
import shutil
import subprocess
import tarfile
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path

import numpy as np

DIGIT = "This is a 7"
RESULTS = [
    "scale_invoke 3 10",
    "counter_invoke 2 6",
    "plus_invoke 11 22",
    "reverse_invoke 2 1",
    "steps_again_invoke 2 4",
    "steps_scale_invoke 3 10",
]
AARCH64 = 183  # In an ELF header.


def machine_of(elf: Path) -> int:
    return int.from_bytes(elf.read_bytes()[18:20], "little")


def run(*command: str | Path, cwd: Path | None = None) -> str:
    """Returns what the command prints. If it fails, that is the assertion's message."""
    result = subprocess.run(
        command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert result.returncode == 0, f"{command} failed:\n{result.stdout}"
    return result.stdout


class RulesTest(unittest.TestCase):
    folder: Path
    installation: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (tarball,) = glob.glob("build_tools/packaging/*.tar.gz")
        with tarfile.open(tarball) as archive:
            archive.extractall(cls.folder / "my tools", filter="data")
        (program,) = (cls.folder / "my tools").glob("**/bin/graphcc")
        cls.installation = program.parents[1]

    def copy_project(self) -> Path:
        project = Path(tempfile.mkdtemp(prefix="my project ", dir=self.folder))
        shutil.copytree("tests/rules/project", project, dirs_exist_ok=True)
        (project / "models").rename(project / "my models")
        np.save(project / "my models/y.npy", np.array([10, 20], np.float32))
        shutil.copy(shutil.which("ptxas") or "ptxas", project)
        return project

    def check_follows_changes(self, project: Path, build_and_run: Callable[[], str]) -> None:
        """Each kind of input is a dependency."""
        self.assertEqual(build_and_run().splitlines(), RESULTS)

        models = project / "my models"
        np.array([7, 9], np.float32).tofile(models / "scale.onnx.data")
        np.save(models / "y.npy", np.array([30, 40], np.float32))
        changed = {"scale_invoke 7 18", "plus_invoke 31 42", "steps_scale_invoke 7 18"}
        self.assertLessEqual(changed, set(build_and_run().splitlines()))

        model = models / "sum.mlir"
        model.write_text(model.read_text().replace("stablehlo.add", "stablehlo.multiply"))
        self.assertIn("plus_invoke 30 80", build_and_run())

        # Damage to these shows as well as an edit that they are read again.
        for file, complaint in [
            (models / "counter/variables/variables.index", "variables.index"),
            (models / "ops.pbtxt", "ops.pbtxt"),
        ]:
            content = file.read_bytes()
            file.write_bytes(b"damaged")
            with self.assertRaisesRegex(AssertionError, f"error.*{complaint}|{complaint}.*error"):
                build_and_run()
            file.write_bytes(content)

    def check_cubins(self, without: Path, asked: Path) -> None:
        """ptxas is on PATH, and yet only the library that names it has ELF files inside."""
        self.assertEqual(without.read_bytes().count(b"\x7fELF"), 1)
        self.assertGreater(asked.read_bytes().count(b"\x7fELF"), 1)

    def check_portable(self, program: Path, scale_object: Path) -> None:
        """The default runs on the oldest x86-64 processors, and has code for AVX2 too."""
        output = run("qemu-x86_64", "-cpu", "qemu64", program, cwd=program.parent)
        self.assertEqual(output.splitlines(), RESULTS)
        self.assertIn("vmulps", run("llvm-objdump", "-d", scale_object))
