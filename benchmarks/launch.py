"""Starts a module of the benchmarks in a virtual environment that holds the peers."""

import os
from typing import NoReturn

from build_tools.configure.environments import ROOT
from build_tools.configure.python_packages import python_with

# XLA allocates its buffers in every call. Unless glibc keeps them, it pays for fresh pages too.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(1 << 32)}


def launch(module: str, arguments: list[str], folder: str = "benchmarks") -> NoReturn:
    """The peers are those in the requirements.txt of `folder`."""
    python = str(python_with(ROOT / folder / "requirements.txt", os.path.basename(folder)))
    environment = {**os.environ, **_KEEP_FREED_MEMORY, "PYTHONPATH": str(ROOT)}
    os.execve(python, [python, "-m", module, *arguments], environment)
