"""Frees the built program from the toolchain: it gets its own copies of the shared libraries."""

from __future__ import annotations

import re
import subprocess
from pathlib import Path

from build_tools.packaging.elf import Elf

# A folder of their own, so that unpacking into /usr/local hides none of the system's libraries.
_LIBRARIES = "lib/graphcc"

_GLIBC = re.compile(r"lib(c|dl|m|pthread|rt)\.so\.\d|ld-linux-x86-64\.so\.2")

# The file in licenses/ for each library, by the start of its name.
_LICENSES = {
    "libabsl_": "abseil",
    "libbz2.": "bzip2",
    "libcrypto.": "openssl",
    "libgcc_s.": "gcc",
    "libonnx": "onnx",
    "libprotobuf.": "protobuf",
    "libstdc++.": "gcc",
    "libutf8_": "utf8_range",
    "libz.": "zlib",
    "libzip.": "libzip",
    "libzstd.": "zstd",
}


def relocatable_files(program: Path, toolchain: Path, glibc: tuple[int, int]) -> dict[str, bytes]:
    """The program and all that it loads apart from glibc, by their paths in the installed tree."""
    files = {"bin/graphcc": _stripped(program, toolchain)}
    files["bin/graphcc"].set_search_path(f"$ORIGIN/../{_LIBRARIES}")
    # The toolchain's libraries already look for each other in their own folder.
    pending = files["bin/graphcc"].needed()
    while pending:
        name = pending.pop()
        path = f"{_LIBRARIES}/{name}"
        if path in files or _GLIBC.fullmatch(name):
            continue
        if not name.startswith(tuple(_LICENSES)):
            raise ValueError(f"graphcc now needs {name}: add its licence to {__file__}")
        files[path] = _stripped(toolchain / "lib" / name, toolchain)
        pending += files[path].needed()
    for path, file in files.items():
        if file.newest_glibc() > glibc:
            raise ValueError(f"{path} needs glibc {file.newest_glibc()}, which is after {glibc}")
    return {path: _without_folder(bytes(file.contents), toolchain) for path, file in files.items()}


def _stripped(file: Path, toolchain: Path) -> Elf:
    command: list[str | Path] = [toolchain / "bin/llvm-strip", "--strip-all", file, "-o", "-"]
    return Elf(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def _without_folder(contents: bytes, folder: Path) -> bytes:
    """Conda writes its prefix into some C strings, such as the place of OpenSSL's settings."""

    def replace(string: re.Match[bytes]) -> bytes:
        return string[0].replace(bytes(folder), b"/nonexistent").ljust(len(string[0]), b"\0")

    return re.sub(re.escape(bytes(folder)) + rb"[^\0]*", replace, contents)
