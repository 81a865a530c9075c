"""Results in a JSON file, from which the docs can be written later and on another machine."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any


def write(path: Path, results: object) -> None:
    path.write_text(json.dumps(results, indent=1) + "\n")


def read(path: Path, kind: Any) -> Any:
    """`kind` is the TypedDict that the file must hold."""
    try:
        results = json.loads(path.read_text())
    except (OSError, ValueError) as error:
        sys.exit(f"error: cannot read results from {path}: {error}")
    if not isinstance(results, dict) or results.keys() != kind.__required_keys__:
        sys.exit(f"error: {path} was not written by this benchmark's --json")
    return results
