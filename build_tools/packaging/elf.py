"""Reads and edits what a 64-bit, little-endian ELF file tells the dynamic loader."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator

_SHT_DYNAMIC = 6
_DT_NEEDED = 1
_DT_RPATH = 15
_DT_RUNPATH = 29
_SECTION = struct.Struct("<4xI16xQQI20x")  # Type, offset, size, link.
_ENTRY = struct.Struct("<qQ")  # Tag, value.


class Elf:
    def __init__(self, contents: bytes) -> None:
        self.contents = bytearray(contents)
        start, count = struct.unpack_from("<Q12xH", contents, 40)
        sections = list(_SECTION.iter_unpack(contents[start : start + count * _SECTION.size]))
        _, offset, size, link = next(each for each in sections if each[0] == _SHT_DYNAMIC)
        self._entries = range(offset, offset + size, _ENTRY.size)
        _, offset, size, _ = sections[link]
        self._strings = slice(offset, offset + size)

    def needed(self) -> list[str]:
        return [self.contents[text].decode() for _, text in self._string_entries(_DT_NEEDED)]

    def newest_glibc(self) -> tuple[int, int]:
        """The release of glibc that has all the symbols that the file uses."""
        versions = re.findall(rb"\0GLIBC_(\d+)\.(\d+)", self.contents[self._strings])
        return max(((int(major), int(minor)) for major, minor in versions), default=(2, 0))

    def set_search_path(self, path: str) -> None:
        """Replaces a search path that is no shorter.

        It becomes an RPATH, which outranks LD_LIBRARY_PATH and so any older libstdc++ there.
        """
        [(entry, text)] = self._string_entries(_DT_RPATH, _DT_RUNPATH)
        room = text.stop - text.start
        if len(path) > room:
            raise ValueError(f"{path} is longer than the search path that it should replace")
        self.contents[text] = path.encode().ljust(room, b"\0")
        struct.pack_into("<q", self.contents, entry, _DT_RPATH)

    def _string_entries(self, *tags: int) -> Iterator[tuple[int, slice]]:
        """Where each dynamic entry with one of the tags is, and where its string is."""
        for entry in self._entries:
            tag, value = _ENTRY.unpack_from(self.contents, entry)
            if tag in tags:
                start = self._strings.start + value
                yield entry, slice(start, self.contents.index(0, start))
