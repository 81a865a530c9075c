#!/usr/bin/env python3
"""Compares graphcc with TensorFlow's aot_compile_cpu. See docs/performance/cpu.md, or --help."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.launch import launch
from build_tools.configure.main import run_script

if __name__ == "__main__":
    run_script(lambda arguments: launch("benchmarks.aot.compare", arguments, "benchmarks/aot"))
