"""Draws each speed-up over the fastest peer as a bar, on a logarithmic axis."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

from benchmarks.results import Row, speedups

_WIDTH, _LEFT, _RIGHT, _TOP = 760, 200, 700, 64
_BAR, _GAP = 10, 6
_COLOURS = ["#1f6fb2", "#f0a030", "#3a9d5d", "#8e5fb5"]


def svg(rows: list[Row]) -> str:
    bars: dict[str, dict[int, float]] = {}
    for row in rows:
        for form, speedup in speedups(row).items():
            bars.setdefault(f"{row['workload']}, {form}", {})[row["threads"]] = speedup
    colours = dict(zip(sorted({row["threads"] for row in rows}), itertools.cycle(_COLOURS)))
    height = _TOP + len(bars) * (len(colours) * _BAR + _GAP) + _GAP
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
            'font-family="sans-serif" font-size="12">',
            _box(0, 0, _WIDTH, height, "white"),
            *_legend(colours),
            *_plot(bars, colours, height),
            "</svg>\n",
        ]
    )


def _legend(colours: dict[int, str]) -> Iterator[str]:
    yield _text(16, 24, "graphcc's speed over that of the fastest peer", size=15)
    for index, (threads, colour) in enumerate(colours.items()):
        yield _box(400 + 90 * index, 14, _BAR, _BAR, colour)
        yield _text(416 + 90 * index, 24, f"{threads} thread{'s' * (threads > 1)}")


def _plot(bars: dict[str, dict[int, float]], colours: dict[int, str], height: int) -> Iterator[str]:
    exponents = [math.log2(speedup) for group in bars.values() for speedup in group.values()]
    low, high = math.floor(min([-1.0, *exponents])), math.ceil(max([1.0, *exponents]))

    def x(speedup: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * (math.log2(speedup) - low) / (high - low)

    for tick in (2.0**exponent for exponent in range(low, high + 1)):
        yield _box(x(tick), _TOP - _GAP, 1, height - _TOP, "black" if tick == 1 else "#ddd")
        yield _text(x(tick), _TOP - 2 * _GAP, f"{tick:g}x", anchor="middle")
    for index, (label, group) in enumerate(bars.items()):
        top = _TOP + index * (len(colours) * _BAR + _GAP)
        yield _text(_LEFT - 16, top + len(colours) * _BAR / 2 + 4, label, anchor="end")
        for threads, speedup in group.items():
            y = top + list(colours).index(threads) * _BAR
            start, end = sorted([x(1), x(speedup)])
            yield _box(start, y, end - start, _BAR - 1, colours[threads])
            yield _text(end + 4, y + _BAR - 2, f"{speedup:.2f}", size=9)


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:g}" width="{width:.1f}" height="{height:g}" fill="{colour}"/>'


def _text(x: float, y: float, text: str, anchor: str = "start", size: int = 12) -> str:
    return f'<text x="{x:.1f}" y="{y:g}" text-anchor="{anchor}" font-size="{size}">{text}</text>'
