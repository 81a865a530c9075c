"""Starts a module of the benchmarks in a virtual environment that holds the peers."""

import os
from typing import NoReturn

from build_tools.configure.environments import ROOT
from build_tools.configure.python_packages import python_with

_REQUIREMENTS = ROOT / "benchmarks" / "requirements.txt"

# XLA allocates its buffers in every call. Unless glibc keeps them, it pays for fresh pages too.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(1 << 32)}


def launch(module: str, arguments: list[str]) -> NoReturn:
    python = str(python_with(_REQUIREMENTS, "benchmarks"))
    environment = {**os.environ, **_KEEP_FREED_MEMORY, "PYTHONPATH": str(ROOT)}
    os.execve(python, [python, "-m", module, *arguments], environment)
