"""What a bundle's archive holds: a folder for each compiled model.

checked/NAME    model.so, inputs.npz, expected.npz, and case.json with `rtol` and `atol`
timed/NAME      model.so, of a workload at its full size
"""

from __future__ import annotations

import fnmatch
import tarfile
from collections.abc import Iterable
from pathlib import Path

ARCHIVE = "models.tar.xz"
CHECKED, TIMED = "checked", "timed"
LIBRARY = "model.so"
WORKLOAD_PREFIX = "workload_"  # Of a checked model that is a workload at its small size.


def matching(names: Iterable[str], globs: str) -> list[str]:
    """`globs` are separated by commas."""
    return [name for name in names if any(fnmatch.fnmatch(name, glob) for glob in globs.split(","))]


def unpack(archive: Path, folder: Path) -> Path:
    with tarfile.open(archive) as members:
        members.extractall(folder, filter="data")
    return folder
