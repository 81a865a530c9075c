#!/usr/bin/env python3
"""Packs a folder that checks and times code on a GPU. See docs/performance/gpu.md, or --help."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from benchmarks.launch import launch
from build_tools.configure.main import run_script

if __name__ == "__main__":
    run_script(lambda arguments: launch("benchmarks.gpu.packing", arguments))
