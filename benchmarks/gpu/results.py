"""What a run of the bundle found, as JSON and as Markdown."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, TypedDict

from benchmarks import saved
from benchmarks.markdown import figure, table

GRAPHCC, XLA, EAGER, GRAPHED = "graphcc", "XLA", "PyTorch", "PyTorch, graph"
PEERS = [XLA, EAGER, GRAPHED]
YARDSTICK = "copy"
PROFILE_SUFFIX = ", profiled"  # Of a job that times a workload's kernels.

# The first two are timed back to back, and the last as one call with its wait.
Group = Literal["memory", "compute", "latency"]


class Timing(TypedDict, total=False):
    seconds: float
    error: float  # Against eager PyTorch.
    kernels: dict[str, float]  # The seconds of each in one call, if it was profiled.
    failure: str


class Row(TypedDict, total=False):
    group: Group
    bytes: int  # Of the inputs and the outputs.
    machine: str
    systems: dict[str, Timing]
    failure: str | None


class Results(TypedDict):
    checks: dict[str, dict[str, str | None]]  # For each part, each model's failure or None.
    rows: dict[str, Row]


def load(path: Path) -> Results:
    results: Results = saved.read(path, Results)
    return results


def markdown(results: Results) -> str:
    parts = []
    if timed := {name: row for name, row in results["rows"].items() if "systems" in row}:
        parts += [f"On {next(iter(timed.values()))['machine']}. Times are in µs.", _times(timed)]
    if results["checks"]:
        counts = (
            [part, f"{len(models):,}", f"{sum(map(bool, models.values())):,}"]
            for part, models in results["checks"].items()
        )
        parts.append(table(["Check", "Models", "Failures"], counts))
    if failures := "\n".join(_failures(results)):
        parts.append(failures)
    return "\n\n".join(parts)


def has_failed(results: Results) -> bool:
    """A peer's failure does not count."""
    outcomes = [failure for models in results["checks"].values() for failure in models.values()]
    return any(outcomes) or any(row.get("failure") for row in results["rows"].values())


def _times(rows: dict[str, Row]) -> str:
    def cells(name: str, row: Row) -> list[str]:
        ours, xla = _least(row, [GRAPHCC]), _least(row, [XLA])
        return [
            f"`{name}`",
            *(_microseconds(row["systems"].get(system)) for system in systems),
            f"{xla / ours:.2f}x" if ours and xla else "",
            _share(row, ours, rows.get(YARDSTICK)) if ours else "",
        ]

    systems = dict.fromkeys(system for row in rows.values() for system in row["systems"])
    heading = ["Workload", *systems, "Speed over XLA", "Share"]
    return table(heading, (cells(name, row) for name, row in rows.items()))


def _least(row: Row, systems: list[str]) -> float | None:
    timings = (row["systems"].get(system, {}) for system in systems)
    return min((timing["seconds"] for timing in timings if "seconds" in timing), default=None)


def _share(row: Row, seconds: float, copy: Row | None) -> str:
    if row["group"] == "memory" and copy and (fastest := _least(copy, [GRAPHCC, *PEERS])):
        return f"{row['bytes'] / seconds / (copy['bytes'] / fastest):.0%} of a copy's bandwidth"
    pytorch = _least(row, [EAGER, GRAPHED])
    return f"{pytorch / seconds:.0%} of PyTorch's speed" if pytorch else ""


def _microseconds(timing: Timing | None) -> str:
    if not timing or "seconds" not in timing:
        return "fails" if timing else ""
    text = figure(timing["seconds"] * 1e6)
    kernels = timing.get("kernels")
    return f"{text} ({figure(sum(kernels.values()) * 1e6)} in kernels)" if kernels else text


def _failures(results: Results) -> Iterator[str]:
    for part, models in results["checks"].items():
        yield from (f"- `{name}`, {part}: `{why}`" for name, why in models.items() if why)
    for name, row in results["rows"].items():
        if "systems" not in row:
            yield f"- `{name}`: `{row['failure']}`"
        for system, timing in row.get("systems", {}).items():
            if "failure" in timing:
                yield f"- `{name}`, {system}: `{timing['failure']}`"
