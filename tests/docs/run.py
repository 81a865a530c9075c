#!/usr/bin/env python3
"""Runs the commands and the programs of the README and the tutorials, as they are written there."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from build_tools.configure.environments import PYTORCH, ROOT
from build_tools.configure.main import run_script
from build_tools.configure.python_packages import python_with
from tests.docs.follow import PageError, Reader

_TEST_SUITE = "./bazelw test //..."
_INSTALL_WHEEL = (
    "./bazelw build //build_tools/packaging:wheel && "
    "pip install bazel-bin/build_tools/packaging/*.whl"
)


def _jax() -> Path:
    return python_with(ROOT / "tests/docs/requirements.txt", "docs")


def _pytorch() -> Path:
    PYTORCH.install()
    return PYTORCH.program("python")


def _tensorflow() -> Path:
    return python_with(ROOT / "benchmarks/aot/requirements.txt", "aot")


# For each page, what installs its framework and returns that Python.
_FRAMEWORKS = {"readme": _jax, "jax": _jax, "pytorch": _pytorch, "tensorflow": _tensorflow}


def _site_packages(python: Path) -> str:
    script = "import sysconfig; print(sysconfig.get_path('purelib'))"
    return subprocess.check_output([python, "-c", script], text=True).strip()


def _activate_new_venv(folder: Path, python: Path) -> dict[str, str]:
    """The venv borrows the pinned packages of `python`, and its pip can download no others."""
    subprocess.run([python, "-m", "venv", folder], check=True)
    Path(_site_packages(folder / "bin/python"), "pinned.pth").write_text(_site_packages(python))
    return {
        **{name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
        "PATH": f"{folder}/bin:{os.environ['PATH']}",
        "PIP_NO_INDEX": "1",
        "PIP_QUIET": "1",
    }


def _follow(name: str, skipped_commands: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "work")
        folder.mkdir()
        environment = _activate_new_venv(Path(temporary, "venv"), _FRAMEWORKS[name]())
        reader = Reader(ROOT, folder, environment, skipped_commands)
        if name == "readme":
            page = (ROOT / "README.md").read_text()
            if f"\n{_TEST_SUITE}\n" not in page:
                raise PageError(f"CI relies on this page to run `{_TEST_SUITE}`")
        else:
            page = (ROOT / "docs/tutorials" / f"{name}.md").read_text()
            reader.run(_INSTALL_WHEEL, ROOT)
        reader.follow(page)


def _main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="+", choices=list(_FRAMEWORKS))
    parser.add_argument("--skip-tests", action="store_true", help=f"leave out `{_TEST_SUITE}`")
    flags = parser.parse_args(arguments)
    for name in flags.pages:
        try:
            _follow(name, (_TEST_SUITE,) if flags.skip_tests else ())
        except PageError as error:
            sys.exit(f"{name}: error: {error}")


if __name__ == "__main__":
    run_script(_main)
