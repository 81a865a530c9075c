#!/usr/bin/env python3
"""Runs ONNX's backend node tests through graphcc. See docs/onnx.md, or --help."""

import importlib.util
import os
import sys
from pathlib import Path
from typing import NoReturn

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from build_tools.configure.environments import ROOT
from build_tools.configure.main import run_script
from build_tools.configure.python_packages import python_with


def _run(arguments: list[str]) -> NoReturn:
    python = sys.executable
    if importlib.util.find_spec("onnx") is None:
        python = str(python_with(Path(__file__).with_name("requirements.txt"), "onnx-tests"))
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    os.execve(python, [python, "-m", "tests.onnx_backend.suite", *arguments], environment)


if __name__ == "__main__":
    run_script(_run)
