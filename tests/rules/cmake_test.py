"""graphcc_add_library(), from the tarball."""

import shutil
import tempfile
import unittest
from pathlib import Path

from tests.rules.harness import AARCH64, DIGIT, RESULTS, RulesTest, machine_of, run


class CMakeTest(RulesTest):
    def configure(self, source: Path, *flags: str) -> Path:
        build = Path(tempfile.mkdtemp(prefix="my build ", dir=self.folder))
        run("cmake", "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={self.installation}", *flags)
        return build

    def build_example(self, *flags: str) -> Path:
        examples = Path(tempfile.mkdtemp(dir=self.folder))
        shutil.copytree("examples/cmake", examples / "cmake")
        shutil.copytree(self.installation / "share/graphcc/examples/digits", examples / "digits")
        build = self.configure(examples / "cmake", *flags)
        run("cmake", "--build", build)
        return build

    def test_example(self) -> None:
        self.assertIn(DIGIT, run(self.build_example() / "read_digit"))

    def test_example_links_for_windows(self) -> None:
        build = self.build_example(
            "-DCMAKE_SYSTEM_NAME=Windows",
            "-DCMAKE_SYSTEM_PROCESSOR=AMD64",
            "-DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc",
        )
        self.assertIn("T digits_run", run("llvm-nm", build / "read_digit.exe"))

    def test_every_kind_of_library(self) -> None:
        project = self.copy_project()
        build = self.configure(project)
        run("cmake", "--build", build, "--parallel=2")
        self.assertNotIn("Compiling model", run("cmake", "--build", build))
        self.check_portable(build / "main", build / "scale.graphcc/scale.o")
        self.check_cubins(build / "libgpu.a", build / "libgpu_with_cubins.a")

        def build_and_run() -> str:
            run("cmake", "--build", build, "--target=main")
            return run(build / "main", cwd=build)

        self.check_follows_changes(project, build_and_run)

    def test_cross_compiling(self) -> None:
        build = self.configure(
            self.copy_project(),
            "-DCMAKE_SYSTEM_NAME=Linux",
            "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
            "-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc",
        )
        run("cmake", "--build", build, "--target=main")
        self.assertEqual(machine_of(build / "main"), AARCH64)
        output = run("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", build / "main", cwd=build)
        self.assertEqual(output.splitlines(), RESULTS)

    def test_mistakes(self) -> None:
        project = self.copy_project()
        start = "cmake_minimum_required(VERSION 3.18)\nproject(p NONE)\nfind_package(graphcc)\n"
        for arguments, complaint in [
            ("", "needs one of MODEL and ENTRIES"),
            ("MODEL a.mlir ENTRIES b=b.mlir", "needs one of MODEL and ENTRIES"),
            ("MODEL a.mlir b.mlir", "does not know 'b.mlir'"),
            ("ENTRIES a.mlir", "is not NAME=MODEL"),
            ("MODEL a.mlir FLAGS --cpu=native", "may not hold --cpu"),
            ("MODEL a.mlir", "has no triple"),
        ]:
            (project / "CMakeLists.txt").write_text(f"{start}graphcc_add_library(m {arguments})")
            with self.subTest(arguments), self.assertRaisesRegex(AssertionError, complaint):
                self.configure(project)


if __name__ == "__main__":
    unittest.main()
