"""What is slow to make, kept in the user's cache folder."""

from __future__ import annotations

import hashlib
import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from build_tools.configure.environments import cache_folder, exclusive

FOLDER = cache_folder() / "benchmarks"


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def made_once(folder: Path, fill: Callable[[Path], object]) -> Path:
    """The folder, filled if it is new. One that exists is whole, even after an interruption."""
    with exclusive(folder.with_name(f"{folder.name}.lock")):
        if not folder.exists():
            unfinished = folder.with_name(f"{folder.name}.part")
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir()
            fill(unfinished)
            unfinished.rename(folder)
    return folder


def remembered(folder: Path, compute: Callable[[Path], Any]) -> Any:
    """What `compute` once returned, as JSON. It may leave files in the folder that it is given."""

    def fill(unfinished: Path) -> None:
        (unfinished / "record.json").write_text(json.dumps(compute(unfinished)))

    return json.loads((made_once(folder, fill) / "record.json").read_text())
