"""graphcc_library, from the tarball."""

import shutil
import tempfile
import unittest
from pathlib import Path

from tests.rules.harness import AARCH64, DIGIT, RulesTest, machine_of, run
from tests.rules.nested_bazel import NestedBazel


class BazelTest(RulesTest):
    def start(self, workspace: Path, bzlmod: bool) -> NestedBazel:
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        bazel = NestedBazel(folder, self.installation, workspace, bzlmod)
        self.addCleanup(bazel.close)
        return bazel

    def test_example_with_bzlmod(self) -> None:
        workspace = self.folder / "example"
        shutil.copytree("examples/bazel", workspace)
        self.assertIn(DIGIT, self.start(workspace, bzlmod=True).run("run", "//:read_digit"))

    def test_every_kind_of_library_with_workspace(self) -> None:
        project = self.copy_project()
        (project / "project.BUILD").rename(project / "BUILD")
        shutil.copy("examples/bazel/WORKSPACE", project)
        bazel = self.start(project, bzlmod=False)
        outputs = project / "bazel-bin"
        bazel.run("build", "//...")
        self.check_portable(outputs / "main", outputs / "scale.o")
        self.check_cubins(outputs / "gpu.o", outputs / "gpu_with_cubins.o")
        self.check_action_holds_the_whole_program(bazel)

        def build_and_run() -> str:
            bazel.run("build", "//:main")
            return run(outputs / "main", cwd=outputs / "main.runfiles/__main__")

        self.check_follows_changes(project, build_and_run)

        bazel.run("build", "--platforms=//:arm", "//:scale.o")
        self.assertEqual(machine_of(outputs / "scale.o"), AARCH64)
        self.check_mistakes(project, bazel)

    def check_action_holds_the_whole_program(self, bazel: NestedBazel) -> None:
        """A remote machine has only the inputs, where a sandbox's links lead back to the rest."""
        action = bazel.run("aquery", "//:scale.compile")
        libraries = list(self.installation.glob("lib/**/*.so*"))
        self.assertTrue(libraries)
        for library in libraries:
            self.assertIn(f"external/graphcc/{library.relative_to(self.installation)}", action)
        self.assertNotIn("Environment:", action)

    def check_mistakes(self, project: Path, bazel: NestedBazel) -> None:
        start = (project / "BUILD").read_text()
        for attributes, complaint in [
            ("", "needs one of `model` and `entries`"),
            ('model = "main.c", flags = ["--cpu=native"]', "may not hold --cpu: set `cpus`"),
            ('model = ":two"', "must be one file"),
        ]:
            (project / "BUILD").write_text(
                f'{start}filegroup(name = "two", srcs = ["main.c", "kernels.c"])\n'
                f'graphcc_library(name = "wrong", {attributes})\n'
            )
            with self.subTest(attributes), self.assertRaisesRegex(AssertionError, complaint):
                bazel.run("build", "//:wrong")


if __name__ == "__main__":
    unittest.main()
