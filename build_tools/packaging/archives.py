"""Writes files as a wheel or a tarball. The bytes depend on no clock, owner or order."""

from __future__ import annotations

import base64
import csv
import gzip
import hashlib
import io
import stat
import tarfile
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

_TAR_TIME = 315532800  # The start of 1980, which is also a ZIP entry's default.
_GZIP_LEVEL = 6  # Level 9 takes several times as long, to save under 1%.


def write_tarball(output: Path, files: Mapping[str, bytes]) -> None:
    """Everything goes in one folder, which is named like the archive."""
    folder = output.name.removesuffix(".tar.gz")
    with (
        gzip.GzipFile(output, "wb", _GZIP_LEVEL, mtime=0) as compressed,
        tarfile.open(fileobj=compressed, mode="w") as archive,
    ):
        for path, contents in sorted(files.items()):
            entry = tarfile.TarInfo(f"{folder}/{path}")
            entry.size, entry.mode, entry.mtime = len(contents), _mode(contents), _TAR_TIME
            archive.addfile(entry, io.BytesIO(contents))


def write_wheel(output: Path, files: Mapping[str, bytes], project: Mapping[str, Any]) -> None:
    """The files become one package. `project` is that table of pyproject.toml."""
    name, version, tag = output.stem.split("-", 2)
    information = f"{name}-{version}.dist-info"
    members = {f"{name}/{path}": contents for path, contents in sorted(files.items())}
    for path, lines in _metadata(project, version, tag).items():
        members[f"{information}/{path}"] = "".join(f"{line}\n" for line in lines).encode()
    members[f"{information}/RECORD"] = _record(members, f"{information}/RECORD")
    with zipfile.ZipFile(output, "w") as archive:
        for path, contents in members.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (stat.S_IFREG | _mode(contents)) << 16
            archive.writestr(entry, contents, zipfile.ZIP_DEFLATED)


def _mode(contents: bytes) -> int:
    return 0o755 if contents.startswith((b"\x7fELF", b"#!")) else 0o644


def _metadata(project: Mapping[str, Any], version: str, tag: str) -> dict[str, list[str]]:
    return {
        "METADATA": [
            "Metadata-Version: 2.1",
            f"Name: {project['name']}",
            f"Version: {version}",
            f"Summary: {project['description']}",
            f"Requires-Python: {project['requires-python']}",
            *(f"Requires-Dist: {each}" for each in project["dependencies"]),
        ],
        "WHEEL": [
            "Wheel-Version: 1.0",
            "Generator: graphcc",
            "Root-Is-Purelib: false",
            f"Tag: {tag}",
        ],
        "entry_points.txt": [
            "[console_scripts]",
            *(f"{command} = {function}" for command, function in project["scripts"].items()),
        ],
    }


def _record(members: Mapping[str, bytes], own_path: str) -> bytes:
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    for path, contents in members.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).decode().rstrip("=")
        table.writerow([path, f"sha256={digest}", len(contents)])
    table.writerow([own_path, "", ""])
    return text.getvalue().encode()
