"""Runs configure.py and bazelw in a scratch checkout, with a fake package installer."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from build_tools.configure import machine, options
from build_tools.configure.errors import ConfigureError

FAKE_DISK = """
import os, shutil, types
shutil.disk_usage = lambda path: types.SimpleNamespace(free=int(os.environ["FREE_GB"]) << 30)
"""


class OptionsTest(unittest.TestCase):
    def test_compiler_options_split_between_flags_only(self):
        parsed = options.parse(["--compiler_options", "-O2,-fsanitize=a,b -g,-Wl,-z,now"])
        self.assertEqual(parsed.compiler_options, ["-O2", "-fsanitize=a,b", "-g", "-Wl,-z,now"])

    def test_capabilities_take_every_spelling(self):
        parsed = options.parse(
            ["--backend=cuda", "--cuda_compute_capabilities=8.0,sm_90a,compute_100,12.0"]
        )
        self.assertEqual(parsed.cuda_compute_capabilities, ["sm_80", "sm_90a", "sm_100", "sm_120"])

    def test_saved_arguments_parse_to_the_same_options(self):
        parsed = options.parse(["--compiler_options=-g '-DA=b c' -Wl,-z,now"])
        self.assertEqual(options.parse(parsed.arguments()), parsed)

    def test_mistakes_are_named(self):
        for arguments, message in [
            (["--bakend=CPU"], "did you mean --backend"),
            (["--backend=TPU"], "unknown backend 'TPU'"),
            (["--cuda_compute_capabilities=8.0"], "add --backend=CUDA"),
            (["--backend=CUDA", "--cuda_compute_capabilities=ampere"], "'ampere' is not a compute"),
            (["--backend=CUDA", "--cuda_compute_capabilities=7.5"], "'7.5' is too old"),
            (["--backend=CUDA", "--local_cuda_path=tests"], "has no bin/ptxas"),
            (["--compiler_options='-g"], "balance the quotes"),
        ]:
            with self.subTest(arguments), self.assertRaisesRegex(ConfigureError, message):
                options.parse(arguments)


class MemoryTest(unittest.TestCase):
    def test_memory_limits_the_jobs(self):
        self.assertEqual(machine.jobs_that_fit(4 * machine.GIGABYTE), 2)
        with self.assertRaisesRegex(ConfigureError, "there is 2.0 GB of memory"):
            machine.jobs_that_fit(2 * machine.GIGABYTE)


class CheckoutTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.checkout = self.folder / "checkout"
        shutil.copytree("build_tools", self.checkout / "build_tools")
        for launcher in ("configure.py", "bazelw"):
            shutil.copy(launcher, self.checkout)
        self.bazelrc = self.checkout / "configure.bazelrc"

        # A PATH of its own keeps any real installer out of reach.
        self.path = self.folder / "bin"
        self.path.mkdir()
        for program in ("env", "mkdir", "chmod"):
            (self.path / program).symlink_to(shutil.which(program))
        shutil.copy("tests/build_tools/fake_installer.sh", self.path / "micromamba")
        (self.folder / "sitecustomize.py").write_text(FAKE_DISK)
        self.log = self.folder / "log"
        self.log.touch()

    def start(self, script, *arguments, **variables):
        environment = {
            "PATH": str(self.path),
            "PYTHONPATH": str(self.folder),
            "XDG_CACHE_HOME": str(self.folder / "cache"),
            "FREE_GB": "100",
            "INSTALLER_LOG": str(self.log),
            "REAL_COMPILER": shutil.which("c++"),
        }
        return subprocess.Popen(
            [sys.executable, self.checkout / script, *arguments],
            env=environment | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def finish(self, process, status=0):
        output = process.communicate()[0]
        self.assertEqual(process.returncode, status, output)
        self.assertNotIn("Traceback", output)
        return output

    def configure(self, *arguments, status=0, **variables):
        return self.finish(self.start("configure.py", *arguments, **variables), status)

    def installations(self):
        return [Path(line.split()[-1]).stem for line in self.log.read_text().splitlines()]

    def test_installs_once(self):
        self.configure("--backend=CPU")
        self.configure("--compiler_options=-g")
        self.assertEqual(self.installations(), ["compiler", "bazel", "cuda"])
        self.assertIn("build --copt=-g\n", self.bazelrc.read_text())

    def test_a_local_toolkit_replaces_the_pinned_one(self):
        (self.path / "ptxas").touch(0o755)
        flags = [f"--local_cuda_path={self.folder}", "--cuda_compute_capabilities=8.9"]
        self.assertNotIn("warning", self.configure("--backend=CUDA", *flags))
        self.assertNotIn("Wrote", self.finish(self.start("bazelw", "info")))
        self.assertEqual(self.installations(), ["compiler", "bazel"])
        self.assertIn(f"GRAPHCC_CUDA_TOOLKIT={self.folder}\n", self.bazelrc.read_text())
        self.assertIn("GRAPHCC_CUDA_ARCHITECTURES=sm_89\n", self.bazelrc.read_text())

    def test_conda_serves_when_micromamba_is_missing(self):
        (self.path / "micromamba").rename(self.path / "conda")
        self.configure()
        self.assertRegex(self.log.read_text(), "^conda env create --prefix")

    def test_no_installer(self):
        (self.path / "micromamba").unlink()
        self.assertIn("none of micromamba, mamba and conda", self.configure(status=1))

    def test_unfit_cache_folder_fails_before_installing(self):
        self.assertIn("has 2.0 GB free", self.configure(status=1, FREE_GB="2"))
        spaced = str(self.folder / "my cache")
        self.assertIn("contains ' '", self.configure(status=1, XDG_CACHE_HOME=spaced))
        self.assertIn("cannot create", self.configure(status=1, XDG_CACHE_HOME=str(self.log)))
        self.assertEqual(self.installations(), [])

    def test_unfinished_installation_is_redone(self):
        self.assertIn("could not install", self.configure(status=1, INSTALLER="fails"))
        self.configure(status=-9, INSTALLER="is_killed")
        self.assertFalse(self.bazelrc.exists())
        self.configure()
        self.assertEqual(self.installations(), ["compiler"] * 3 + ["bazel", "cuda"])

    def test_concurrent_runs_share_one_installation(self):
        gate = self.folder / "gate"
        os.mkfifo(gate)
        first = self.start("configure.py", INSTALLER="waits", INSTALLER_GATE=str(gate))
        gate_fd = os.open(gate, os.O_RDWR)
        self.addCleanup(os.close, gate_fd)
        self.assertIn("Installing", first.stdout.readline())
        second = self.start("configure.py")
        self.assertIn("Waiting for another installation", second.stdout.readline())
        os.write(gate_fd, b"go\ngo\ngo\n")
        self.finish(first)
        self.finish(second)
        self.assertEqual(self.installations(), ["compiler", "bazel", "cuda"])

    def test_probe_blames_bad_options_and_keeps_the_old_configuration(self):
        self.configure("--compiler_options=-O0", INSTALLER="has_real_compiler")
        before = self.bazelrc.read_text()
        output = self.configure("--compiler_options=-march=nehalam", status=1)
        self.assertRegex(output, "(?s)does not build.*nehalam.*correct --compiler_options")
        output = self.configure("--compiler_options=-Wl,--dynamic-linker=missing", status=1)
        self.assertIn("builds but does not run", output)
        self.assertEqual(self.bazelrc.read_text(), before)

    def test_probe_blames_a_broken_compiler(self):
        output = self.configure("--compiler_options=-g", status=1, INSTALLER="has_broken_compiler")
        self.assertRegex(output, "(?s)libLLVM.so is missing.*reinstall the toolchain")

    def test_bazelw_configures_and_keeps_arguments_whole(self):
        output = self.finish(self.start("bazelw", "run", "two words"))
        self.assertTrue(output.endswith("[run][two words]"), output)
        self.assertNotIn("Wrote", self.finish(self.start("bazelw", "info")))

    def test_bazelw_follows_a_changed_environment_with_the_last_flags(self):
        self.configure("--compiler_options=-g")
        before = self.bazelrc.read_text()
        file = self.checkout / "build_tools/toolchain/compiler.yml"
        file.chmod(0o644)
        file.write_text(file.read_text() + "  - another=1\n")
        self.finish(self.start("bazelw", "info"))
        self.assertEqual(self.installations(), ["compiler", "bazel", "cuda", "compiler"])
        self.assertNotEqual(self.bazelrc.read_text(), before)
        self.assertIn("build --copt=-g\n", self.bazelrc.read_text())


if __name__ == "__main__":
    unittest.main()
