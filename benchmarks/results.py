"""The measurements, as they are saved in JSON."""

from __future__ import annotations

import statistics
from typing import NotRequired, TypedDict

from benchmarks.commands import Usage

GRAPHCC = "graphcc"
PEERS = ["XLA", "ONNX Runtime", "IREE"]


class Entry(TypedDict):
    """One system on one form. It has either a time or a failure."""

    system: str
    form: str
    settings: str
    seconds: NotRequired[float]
    failure: NotRequired[str]
    compile: NotRequired[Usage | None]
    workspace_bytes: NotRequired[int | None]


class Row(TypedDict):
    workload: str
    group: str
    threads: int
    flops: int
    bytes: int  # Of the weights, inputs and outputs.
    arithmetic_seconds: float  # For the flops, at the peak of multiply-adds.
    memory_seconds: float  # To read the bytes.
    entries: list[Entry]


class Results(TypedDict):
    processor: str
    versions: dict[str, str]
    peak_flops: dict[str, float]  # By the number of threads.
    bandwidth: dict[str, float]
    rows: list[Row]


def fastest(row: Row, systems: list[str], form: str | None = None) -> Entry | None:
    timed = [
        entry
        for entry in row["entries"]
        if entry["system"] in systems and "seconds" in entry and form in (None, entry["form"])
    ]
    return min(timed, key=lambda entry: entry["seconds"], default=None)


def speedups(row: Row) -> dict[str, float]:
    """graphcc's from each form, over the fastest peer on any form."""
    peer = fastest(row, PEERS)
    return {
        entry["form"]: peer["seconds"] / entry["seconds"]
        for entry in row["entries"]
        if peer and entry["system"] == GRAPHCC and "seconds" in entry
    }


def geometric_mean(rows: list[Row]) -> float:
    return statistics.geometric_mean(speedup for row in rows for speedup in speedups(row).values())
