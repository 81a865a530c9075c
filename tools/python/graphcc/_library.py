"""Loads a model's shared library, as it is now and with its own kernels.

The dynamic loader returns an earlier library for a path that it has seen, and binds a symbol to
the first global library that defines it. Either would run old code after a recompilation. So each
load has new paths, and nothing is global: the model meets its kernels because one small library,
written here, needs them all.
"""

from __future__ import annotations

import _ctypes
import ctypes
import os
import re
import shutil
import struct
import tempfile
from collections.abc import Sequence
from pathlib import Path

from . import _abi
from ._errors import ModelError

_HEADER = struct.Struct("<16sHHIQQQIHHHHHH")
_SEGMENT = struct.Struct("<IIQQQQQQ")
_SECTION = struct.Struct("<4xI16xQQI20x")  # Type, offset, size, link.
_DYNAMIC = struct.Struct("<qQ")
_IDENTITY = b"\x7fELF\2\1\1"  # 64 bits, little-endian.
_ET_DYN, _EM_X86_64, _SHT_DYNSYM = 3, 62, 11
_PT_LOAD, _PT_DYNAMIC, _PT_GNU_STACK, _READ_WRITE = 1, 2, 0x6474E551, 6
_DT_NULL, _DT_NEEDED, _DT_STRTAB, _DT_SYMTAB, _DT_STRSZ = 0, 1, 5, 6, 10
_NULL_SYMBOL = bytes(24)
_PAGE = 4096


class Library:
    def __init__(self, path: Path, name: str | None, kernels: Sequence[Path]) -> None:
        symbol = f"{_model_name(path, name)}_model"
        with tempfile.TemporaryDirectory(prefix="graphcc-") as scratch:
            # A copy, since the file may be overwritten while the model is in use.
            needed = [Path(shutil.copyfile(path, Path(scratch, "model.so")))]
            needed += [_new_path(each, Path(scratch, str(i))) for i, each in enumerate(kernels)]
            group = Path(scratch, "group.so")
            group.write_bytes(_library_that_needs(needed))
            try:
                self._library = ctypes.CDLL(str(group))
            except OSError as error:
                reason = str(error).removeprefix(f"{needed[0]}: ")
                if reason.startswith("undefined symbol"):
                    reason += "; pass the libraries of its custom ops as kernels="
                raise ModelError(f"cannot load {path}: {reason}") from None
        function = self._library[symbol]
        function.restype = ctypes.POINTER(_abi.ModelTable)
        self.table: _abi.ModelTable = function().contents

    def close(self) -> None:
        _ctypes.dlclose(self._library._handle)


def _new_path(library: Path, link: Path) -> Path:
    """Goes through a link to the folder, where the library may look for others."""
    library = library.resolve(strict=True)
    link.symlink_to(library.parent)
    return link / library.name


def _model_name(path: Path, wanted: str | None) -> str:
    symbols = _symbol_names(path)
    names = re.findall(r"(\w+)_status_message\0", symbols)
    names = [name for name in names if f"{name}_model\0" in symbols]
    if wanted in names or (wanted is None and len(names) == 1):
        return wanted or names[0]
    if not names:
        raise ModelError(f"{path} holds no model of graphcc's")
    raise ModelError(f"name= must be one of the models in {path}: {', '.join(names)}")


def _symbol_names(path: Path) -> str:
    with path.open("rb") as file:
        try:
            identity, kind, machine, *rest = _HEADER.unpack(file.read(_HEADER.size))
            if identity.startswith(_IDENTITY) and (kind, machine) == (_ET_DYN, _EM_X86_64):
                start, count = rest[3], rest[9]
                file.seek(start)
                sections = [_SECTION.unpack(file.read(_SECTION.size)) for _ in range(count)]
                [link] = [each[3] for each in sections if each[0] == _SHT_DYNSYM]
                _, offset, size, _ = sections[link]
                file.seek(offset)
                return file.read(size).decode(errors="replace")
        except (struct.error, ValueError, IndexError):
            pass
    raise ModelError(f"{path} is not a whole shared library for x86-64 Linux: compile to NAME.so")


def _library_that_needs(paths: Sequence[Path]) -> bytes:
    """An ELF file with no code: its headers, a null symbol, the dynamic table and the paths."""
    strings, entries = b"\0", []
    for path in paths:
        entries.append((_DT_NEEDED, len(strings)))
        strings += os.fsencode(path) + b"\0"
    symbols_at = _HEADER.size + 3 * _SEGMENT.size
    table_at = symbols_at + len(_NULL_SYMBOL)
    table_size = (len(entries) + 4) * _DYNAMIC.size
    entries += [(_DT_SYMTAB, symbols_at), (_DT_STRTAB, table_at + table_size)]
    entries += [(_DT_STRSZ, len(strings)), (_DT_NULL, 0)]

    def segment(kind: int, start: int, size: int, alignment: int) -> bytes:
        return _SEGMENT.pack(kind, _READ_WRITE, start, start, start, size, size, alignment)

    sizes = (_HEADER.size, _SEGMENT.size, 3, 0, 0, 0)  # Three segments and no sections.
    parts = [
        _HEADER.pack(_IDENTITY, _ET_DYN, _EM_X86_64, 1, 0, _HEADER.size, 0, 0, *sizes),
        segment(_PT_LOAD, 0, table_at + table_size + len(strings), _PAGE),
        segment(_PT_DYNAMIC, table_at, table_size, 8),
        segment(_PT_GNU_STACK, 0, 0, 16),
        _NULL_SYMBOL,
        *(_DYNAMIC.pack(*entry) for entry in entries),
        strings,
    ]
    return b"".join(parts)
