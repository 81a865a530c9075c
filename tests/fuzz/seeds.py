"""Makes first inputs for the fuzzers from test files. Each target takes those in its format."""

from __future__ import annotations

import hashlib
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

MAX_BYTES = 1 << 15

_ONNX_HEADER = b'<ir_version: 10, opset_import: ["" : 21, "local" : 1]>\nmain '
_TABLE_FOOTER_BYTES = 48
_BLOCK_TRAILER_BYTES = 5


def _varint(data: bytes, start: int) -> tuple[int, int]:
    """A number in Protobuf's encoding, and where it ends."""
    end = next(i for i in range(start, len(data)) if data[i] < 0x80) + 1
    return sum((byte & 0x7F) << (7 * i) for i, byte in enumerate(data[start:end])), end


def _fields(message: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The leading fields that have a length: each whole, and its payload."""
    while message and message[0] & 7 == 2:
        size, start = _varint(message, 1)
        yield message[: start + size], message[start : start + size]
        message = message[start + size :]


def _first(message: bytes) -> bytes:
    return next(_fields(message))[1]


def _with_functions(nodes: bytes, library: bytes) -> bytes:
    """Adds to a GraphDef the functions that it calls. Protobuf merges the repeated libraries."""
    unused = {_first(_first(function)): whole for whole, function in _fields(library)}
    while called := [name for name in unused if name in nodes]:
        for whole in map(unused.pop, called):
            size = len(whole)
            nodes += bytes([0x12, size & 0x7F | 0x80, size >> 7 & 0x7F | 0x80, size >> 14]) + whole
    return nodes


def _from_recording(path: Path) -> Iterator[bytes]:
    """A recording has one graph for many cases, whose nodes are in a scope for each."""
    with zipfile.ZipFile(path) as archive:
        graph = archive.read("graph.npy").partition(b"\n")[2]
    cases: dict[bytes, bytes] = defaultdict(bytes)
    library = b""
    for whole, payload in _fields(graph):
        if whole[0] >> 3 == 1:
            cases[_first(payload).partition(b"/")[0]] += whole
        else:
            library += payload
    return (_with_functions(nodes, library) for nodes in cases.values())


def _from_checkpoint(index: Path) -> Iterator[bytes]:
    """The form that targets.cc describes. A small index has one block, at its start."""
    table = index.read_bytes()
    end = _varint(table[-_TABLE_FOOTER_BYTES:], 0)[0] - _BLOCK_TRAILER_BYTES
    for shard in index.parent.glob(f"{index.stem}.data-00000-of-00001"):
        yield table[:end] + b"<data>" + shard.read_bytes()


def _from_script(path: Path) -> Iterator[bytes]:
    for text in path.read_bytes().split(b'"""')[1::2]:
        yield _ONNX_HEADER + text if text.startswith(b"(") and b"=>" in text else text


def _from_lit_test(path: Path) -> Iterator[bytes]:
    for part in re.split(rb"(?m)^(?://|#) ?---.*\n", path.read_bytes()):
        code = re.sub(rb"(?m)^\s*(//|[A-Z-]+:).*\n", b"", part)
        yield from [code] if b"@main" in code else re.split(rb"(?m)^(?=func.func)", code)


def _from_file(path: Path) -> Iterable[bytes]:
    if path.suffix == ".py":
        return _from_script(path)
    if path.suffix in (".test", ".mlir"):
        return _from_lit_test(path)
    if path.suffix == ".index":
        return _from_checkpoint(path)
    if path.parent.name == "recordings":
        return _from_recording(path)
    if path.suffix == ".npz":
        with zipfile.ZipFile(path) as archive:
            return [path.read_bytes(), *map(archive.read, archive.namelist()[:2])]
    return [] if path.suffix in (".c", ".cc", ".h", ".md", ".pyc") else [path.read_bytes()]


def write(sources: Iterable[Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    files = (path for source in sources for path in source.rglob("*") if path.is_file())
    for path in files:
        if path.stat().st_size > 32 * MAX_BYTES:
            continue
        for seed in _from_file(path):
            if 0 < len(seed) <= MAX_BYTES:
                (folder / hashlib.sha256(seed).hexdigest()).write_bytes(seed)
