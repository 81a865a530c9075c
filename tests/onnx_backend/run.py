#!/usr/bin/env python3
"""Runs ONNX's backend node tests through graphcc. See docs/onnx.md, or --help."""

import importlib.metadata
import os
import sys
from pathlib import Path
from typing import NoReturn

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from build_tools.configure.environments import ROOT
from build_tools.configure.main import run_script
from build_tools.configure.python_packages import python_with

_REQUIREMENTS = Path(__file__).with_name("requirements.txt")


def _run(arguments: list[str]) -> NoReturn:
    installed = {f"onnx=={each.version}" for each in importlib.metadata.distributions(name="onnx")}
    is_ready = _REQUIREMENTS.read_text().strip() in installed
    python = sys.executable if is_ready else str(python_with(_REQUIREMENTS, "onnx-tests"))
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    os.execve(python, [python, "-m", "tests.onnx_backend.suite", *arguments], environment)


if __name__ == "__main__":
    run_script(_run)
