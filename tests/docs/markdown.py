"""The parts of a Markdown page that the tests read."""

from __future__ import annotations

import re
from dataclasses import dataclass

_FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Block:
    language: str
    text: str


def blocks(page: str) -> list[Block]:
    return [Block(*match.groups()) for match in _FENCE.finditer(page)]


def prose(page: str) -> str:
    return _FENCE.sub("", page)


def links(page: str) -> list[str]:
    """The targets of the page's links and images."""
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page)))


def anchors(page: str) -> set[str]:
    """The names that GitHub gives to the page's headings."""
    names: set[str] = set()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE):
        name = stem = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        repeats = 0
        while name in names:
            repeats += 1
            name = f"{stem}-{repeats}"
        names.add(name)
    return names
