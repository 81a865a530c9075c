"""Starts a module of the benchmarks in a virtual environment that holds the peers."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

from build_tools.configure.environments import COMPILER, ROOT, cache_folder, exclusive
from build_tools.configure.errors import ConfigureError
from build_tools.configure.main import ensure_configured

_REQUIREMENTS = ROOT / "benchmarks" / "requirements.txt"

# XLA allocates its buffers in every call. Unless glibc keeps them, it pays for fresh pages too.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(1 << 32)}


def _install_peers() -> Path:
    """Returns the Python of a virtual environment that holds the requirements."""
    ensure_configured()  # For a Python that is recent enough for JAX.
    digest = hashlib.sha256(_REQUIREMENTS.read_bytes() + bytes(COMPILER.prefix)).hexdigest()
    folder = cache_folder() / "toolchains" / f"benchmarks-{digest[:12]}"
    python = folder / "bin" / "python"
    with exclusive(folder.with_suffix(".lock")):
        if not (folder / ".installed").exists():
            print(f"Installing {_REQUIREMENTS.name} in {folder}", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            subprocess.run([COMPILER.program("python"), "-m", "venv", folder], check=True)
            pip = [str(python), "-m", "pip", "--disable-pip-version-check", "install", "--quiet"]
            if subprocess.run([*pip, "-r", _REQUIREMENTS], check=False).returncode != 0:
                raise ConfigureError(
                    f"could not install {_REQUIREMENTS}", "check that pip can reach PyPI"
                )
            (folder / ".installed").touch()
    return python


def launch(module: str, arguments: list[str]) -> NoReturn:
    python = str(_install_peers())
    environment = {**os.environ, **_KEEP_FREED_MEMORY, "PYTHONPATH": str(ROOT)}
    os.execve(python, [python, "-m", module, *arguments], environment)
