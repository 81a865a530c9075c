"""Writes the wheel or the tarball. Bazel runs this with the toolchain's Python."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

import tomllib

from build_tools.packaging import archives, program


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, required=True, help="NAME.whl or NAME.tar.gz")
    parser.add_argument("--program", type=Path, required=True)
    parser.add_argument("--glibc", type=int, nargs=2, required=True, help="the oldest release")
    parser.add_argument("--pyproject", type=Path, required=True)
    parser.add_argument("--file", nargs=2, action="append", metavar=("SOURCE", "DESTINATION"))
    arguments = parser.parse_args()

    toolchain = Path(sys.executable).resolve().parents[1]
    files = program.relocatable_files(arguments.program, toolchain, tuple(arguments.glibc))
    files |= {path: Path(source).read_bytes() for source, path in arguments.file}
    if arguments.output.suffix == ".whl":
        project = tomllib.loads(arguments.pyproject.read_text())["project"]
        archives.write_wheel(arguments.output, files, project)
    else:
        archives.write_tarball(arguments.output, files)


if __name__ == "__main__":
    main()
