"""Results as Markdown, and their place in the docs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from benchmarks import chart
from benchmarks.markdown import figure, replace_results, table
from benchmarks.results import (
    GRAPHCC,
    PEERS,
    Entry,
    Results,
    Row,
    fastest,
    geometric_mean,
    speedups,
)
from build_tools.configure.environments import ROOT

_PAGE = ROOT / "docs/performance/cpu.md"


def progress(row: Row) -> str:
    lines = (
        f"{row['workload']}, {_threads(row['threads'])}: {_title(entry)}: "
        + (entry.get("failure") or f"{figure(entry['seconds'] * 1e3)} ms")
        for entry in row["entries"]
    )
    return "\n".join(lines)


def markdown(results: Results) -> str:
    rows = results["rows"]
    versions = ", ".join(f"{name} {version}" for name, version in results["versions"].items())
    parts = [f"On {results['processor']}, with {versions}.", _summary(rows)]
    for threads in sorted({row["threads"] for row in rows}):
        parts += [
            f"### Time on {_threads(threads)}",
            f"The peak is {results['peak_flops'][str(threads)] / 1e9:.0f} GFLOP/s, and memory is "
            f"read at {results['bandwidth'][str(threads)] / 1e9:.0f} GB/s. Times are in ms.",
            _times([row for row in rows if row["threads"] == threads]),
        ]
    once_each = {row["workload"]: row for row in sorted(rows, key=lambda row: -row["threads"])}
    parts += ["### Compile time and memory", _costs(once_each.values())]
    if failures := dict.fromkeys(_failures(rows)):
        parts += ["### Failures", "\n".join(failures)]
    return "\n\n".join(parts)


def publish(results: Results) -> None:
    replace_results(_PAGE, markdown(results))
    _PAGE.with_suffix(".svg").write_text(chart.svg(results["rows"]))


def _summary(rows: list[Row]) -> str:
    def cells(group: str, threads: int) -> list[str]:
        members = [row for row in compared if (row["group"], row["threads"]) == (group, threads)]
        ratios = [(ratio, row["workload"]) for row in members for ratio in speedups(row).values()]
        extremes = (f"{ratio:.2f}x, `{name}`" for ratio, name in (min(ratios), max(ratios)))
        return [group.capitalize(), str(threads), f"**{geometric_mean(members):.2f}x**", *extremes]

    compared = [row for row in rows if speedups(row)]
    keys = sorted({(row["group"], row["threads"]) for row in compared})
    heading = ["Group", "Threads", "Speed-up, geometric mean", "Worst", "Best"]
    return table(heading, (cells(*key) for key in keys))


def _times(rows: list[Row]) -> str:
    def cells(row: Row, form: str) -> list[str]:
        ours, speedup = fastest(row, [GRAPHCC], form), speedups(row).get(form)
        bound = "arithmetic" if row["arithmetic_seconds"] > row["memory_seconds"] else "memory"
        limit = max(row["arithmetic_seconds"], row["memory_seconds"])
        return [
            _name(row, form),
            _milliseconds(row, GRAPHCC, form),
            *(_milliseconds(row, peer) for peer in PEERS),
            f"**{speedup:.2f}x**" if speedup else "",
            f"{limit / ours['seconds']:.0%} of {bound}" if ours else "",
        ]

    heading = ["Workload", GRAPHCC, *PEERS, "Speed-up", "Share of limit"]
    return table(heading, (cells(row, form) for row in rows for form in _forms(row)))


def _costs(rows: Iterable[Row]) -> str:
    def seconds(entry: Entry | None) -> str:
        usage = entry and entry["compile"]
        return f"{usage['cpu_seconds']:.1f}" if usage else ""

    def kilobytes(entry: Entry | None) -> str:
        return f"{(entry['workspace_bytes'] or 0) / 1e3:,.1f}" if entry else ""

    def cells(row: Row, form: str) -> list[str]:
        ours, iree, xla = (
            fastest(row, [GRAPHCC], form),
            fastest(row, ["IREE"]),
            fastest(row, ["XLA"]),
        )
        return [_name(row, form), seconds(ours), seconds(iree), kilobytes(ours), kilobytes(xla)]

    heading = ["Workload", "graphcc, CPU s", "IREE, CPU s", "Workspace, kB", "XLA's temporary, kB"]
    return table(heading, (cells(row, form) for row in rows for form in _forms(row)))


def _failures(rows: list[Row]) -> Iterator[str]:
    for row in rows:
        for entry in row["entries"]:
            if "failure" in entry:
                yield f"- `{row['workload']}`, {entry['system']}: `{entry['failure']}`"


def _forms(row: Row) -> list[str]:
    return [entry["form"] for entry in row["entries"] if entry["system"] == GRAPHCC] or [""]


def _milliseconds(row: Row, system: str, form: str | None = None) -> str:
    if entry := fastest(row, [system], form):
        return figure(entry["seconds"] * 1e3)
    return "fails" if any(entry["system"] == system for entry in row["entries"]) else ""


def _name(row: Row, form: str) -> str:
    return f"`{row['workload']}`" + (f", {form}" if len(_forms(row)) > 1 else "")


def _title(entry: Entry) -> str:
    return f"{entry['system']} ({', '.join(filter(None, [entry['form'], entry['settings']]))})"


def _threads(count: int) -> str:
    return "1 thread" if count == 1 else f"{count} threads"
