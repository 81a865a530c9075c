"""Gives graphcc a file in any format."""

import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

SAMPLES = Path("tests/fuzz/samples").absolute()


def _limit_memory() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))


class FileTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, content: str | bytes, name: str = "model") -> str:
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def graphcc(self, *arguments: str, stdin: bytes = b"", status: int = 0) -> str:
        done = subprocess.run(
            ["graphcc", *arguments], input=stdin, cwd=self.folder, capture_output=True,
            preexec_fn=_limit_memory,
        )  # fmt: skip
        self.assertEqual(done.returncode, status, done.stderr)
        return (done.stderr if status else done.stdout).decode()

    def check_refused(self, content: str | bytes, *phrases: str) -> None:
        message = self.graphcc("compile", self.write(content), "-o", "model.o", status=1)
        for phrase in phrases:
            self.assertIn(phrase, message)
