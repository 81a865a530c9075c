"""A workload as one frontend writes it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

TOLERANCE = 1e-4


@dataclass(frozen=True)
class Form:
    frontend: str  # "JAX" or "ONNX".
    model: Path
    inputs: dict[str, Array]  # In the model's order.
    expected: list[Array]  # From XLA, or from ONNX Runtime.

    @property
    def folder(self) -> Path:
        """Holds the model and its data, and whatever has been compiled from it."""
        return self.model.parent

    def relative_error(self, outputs: Sequence[Array]) -> float:
        """The worst output's largest difference over its largest value. A NaN stays a NaN."""
        errors = [
            np.abs(actual - wanted).max() / np.abs(wanted).max()
            if (actual.shape, actual.dtype) == (wanted.shape, wanted.dtype)
            else np.inf
            for actual, wanted in zip(outputs, self.expected, strict=True)
        ]
        return float(np.max(errors))


def read_arrays(path: Path) -> dict[str, Array]:
    with np.load(path) as archive:
        return dict(archive)
