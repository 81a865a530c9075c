"""Tables of figures, and their place in a page of the docs."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

_GENERATED = re.compile(r"(?<=<!-- results -->\n).*(?=<!-- end of results -->)", re.DOTALL)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def table(heading: list[str], rows: Iterable[list[str]]) -> str:
    rule = ["---"] + ["---:"] * (len(heading) - 1)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [heading, rule, *rows])


def replace_results(page: Path, text: str) -> None:
    page.write_text(_GENERATED.sub(lambda _: f"\n{text}\n\n", page.read_text()))
