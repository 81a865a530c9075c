"""Runs compilers, and measures what they use."""

from __future__ import annotations

import argparse
import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import TypedDict

from build_tools.configure.environments import ROOT

CPU_LIMIT_SECONDS = 180


class BenchmarkError(Exception):
    """A workload did not compile, did not run, or gave a wrong result."""


class Usage(TypedDict):
    wall_seconds: float
    cpu_seconds: float
    peak_bytes: int  # Linux counts no less than this process's own peak.


def run_measured(*command: str | Path) -> Usage:
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=log, stderr=log)
        limits = (CPU_LIMIT_SECONDS, CPU_LIMIT_SECONDS + 1)
        resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
        resource.prlimit(process.pid, resource.RLIMIT_CPU, limits)
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        wall_seconds, cpu_seconds = time.perf_counter() - start, used.ru_utime + used.ru_stime
        if process.returncode == -signal.SIGXCPU or cpu_seconds >= CPU_LIMIT_SECONDS:
            raise BenchmarkError(f"does not compile in {CPU_LIMIT_SECONDS} s")
        if process.returncode != 0:
            log.seek(0)
            errors = (line[line.index("error:") :] for line in log if "error:" in line)
            reason = next(errors, f"exit status {process.returncode}")
            raise BenchmarkError(f"does not compile: {reason.strip()[:200]}")
    return Usage(
        wall_seconds=wall_seconds, cpu_seconds=cpu_seconds, peak_bytes=used.ru_maxrss << 10
    )


def add_graphcc_flag(parser: argparse.ArgumentParser) -> None:
    def program(text: str) -> Path:
        if not (os.path.isfile(text) and os.access(text, os.X_OK)):
            parser.error(f"{text} is not a program")
        return Path(text).absolute()

    purpose = "the program to use; by default this checkout's is built"
    parser.add_argument("--graphcc", type=program, help=purpose)


def add_rounds_flag(parser: argparse.ArgumentParser, default: int, purpose: str) -> None:
    def count(text: str) -> int:
        if int(text) < 1:
            parser.error("--rounds must be at least 1")
        return int(text)

    parser.add_argument("--rounds", type=count, default=default, help=purpose)


def build_graphcc() -> Path:
    if subprocess.run([ROOT / "bazelw", "build", "//tools:graphcc"], cwd=ROOT).returncode != 0:
        sys.exit("error: graphcc does not build")
    return ROOT / "bazel-bin" / "tools" / "graphcc"
