"""Conda environments in the user's cache folder, shared by every checkout.

A prefix is named after the digest of its environment file, so an edited file gets a new prefix
and, since compile commands hold that path, new keys in the disk cache.
"""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from build_tools.configure.errors import ConfigureError

ROOT = Path(__file__).absolute().parents[2]

# A prefix cannot be moved, so it is built in place, and only this file says that it is whole.
_STAMP = ".installed"


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "graphcc"


@dataclass(frozen=True)
class Environment:
    name: str
    gigabytes: float  # On disk, with the downloaded packages.

    @property
    def file(self) -> Path:
        return ROOT / "build_tools" / "toolchain" / f"{self.name}.yml"

    @property
    def prefix(self) -> Path:
        lines = (line.partition("#")[0].strip() for line in self.file.read_text().splitlines())
        digest = hashlib.sha256("\n".join(filter(None, lines)).encode()).hexdigest()
        return cache_folder() / "toolchains" / f"{self.name}-{digest[:12]}"

    @property
    def installed(self) -> bool:
        return (self.prefix / _STAMP).exists()

    def program(self, name: str) -> Path:
        return self.prefix / "bin" / name

    def install(self) -> None:
        if self.installed:
            return
        command = [*_create_command(), "--prefix", str(self.prefix), "--file", str(self.file)]

        def create(lock: int) -> None:
            # The installer shares the lock, in case it outlives this process.
            installer = subprocess.run(
                command, stdin=subprocess.DEVNULL, stdout=sys.stderr, pass_fds=[lock], check=False
            )
            if installer.returncode != 0:
                raise ConfigureError(
                    f"could not install {self.file}",
                    "see the installer's message above and check that conda-forge is reachable",
                )

        install_once(self.prefix, self.file.name, create)


BAZEL = Environment("bazel", gigabytes=1.5)
COMPILER = Environment("compiler", gigabytes=3.5)
CUDA = Environment("cuda", gigabytes=0.3)
LINT = Environment("lint", gigabytes=3.0)
PYTORCH = Environment("pytorch", gigabytes=2.5)


def _create_command() -> list[str]:
    if micromamba := shutil.which("micromamba"):
        return [micromamba, "create", "--yes", "--quiet"]
    # Older releases of these two reject --yes after `env create`.
    if conda := shutil.which("mamba") or shutil.which("conda"):
        return ["env", "CONDA_ALWAYS_YES=true", "MAMBA_ALWAYS_YES=true", conda, "env", "create"]
    raise ConfigureError(
        "none of micromamba, mamba and conda is on PATH",
        "install one of them; micromamba is a single file and needs no root",
    )


def install_once(prefix: Path, contents: str, create: Callable[[int], None]) -> None:
    """Makes the prefix unless it is whole. Safe to interrupt and to run concurrently.

    `create` takes the descriptor of the lock that is held meanwhile.
    """
    with exclusive(prefix.with_suffix(".lock")) as lock:
        if not (prefix / _STAMP).exists():
            print(f"Installing {contents} in {prefix}", file=sys.stderr)
            shutil.rmtree(prefix, ignore_errors=True)
            create(lock)
            (prefix / _STAMP).touch()


@contextlib.contextmanager
def exclusive(path: Path) -> Iterator[int]:
    """Holds a lock on the file, and yields its descriptor."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print(f"Waiting for another installation, which holds {path}", file=sys.stderr)
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield lock.fileno()
