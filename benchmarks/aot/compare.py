"""Compares graphcc with TensorFlow's aot_compile_cpu, through one C++ program."""

from __future__ import annotations

import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks import commands, markdown, timing
from benchmarks.aot import builds
from benchmarks.commands import BenchmarkError
from benchmarks.form import TOLERANCE

_MODELS = ["small_mlp_1", "mlp_1", "mlp_32", "cnn"]
_HEADING = ["Model", "CPU", "Compile, s", "Program, kB", "Call, µs", "Speed-up", "Relative error"]


def _take_turns(pair: list[builds.Build], rounds: int) -> tuple[list[float], float]:
    """Each program's seconds for a call, and how far apart their results are."""
    turns = np.array(
        [[subprocess.check_output(each.program).split() for each in pair] for _ in range(rounds)],
        dtype=float,
    )
    seconds, results = turns[:, :, 0], turns[:, :, 1:]
    error = np.abs(results[:, 0] - results[:, 1]).max() / np.abs(results[:, 0]).max()
    if not error <= TOLERANCE:
        raise BenchmarkError(f"the results differ by {error:.1e} of the largest")
    return [statistics.median(column) for column in seconds.T], error


def _compare(graphcc: Path, model: str, cpu: str, rounds: int) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        theirs = builds.with_tensorflow(model, cpu)
        ours = builds.with_graphcc(graphcc, model, cpu, Path(scratch))
        (their_call, our_call), error = _take_turns([theirs, ours], rounds)
        their_size, our_size = (each.program.stat().st_size / 1e3 for each in (theirs, ours))
    return [
        f"`{model}`",
        cpu or "default",
        f"{theirs.compile_seconds:.1f} / {ours.compile_seconds:.2f}",
        f"{their_size:.1f} / {our_size:.1f}",
        f"{their_call * 1e6:.2f} / {our_call * 1e6:.2f}",
        f"{their_call / our_call:.2f}x",
        f"{error:.0e}",
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="benchmarks/tfcompile.py", description=__doc__)
    commands.add_rounds_flag(parser, 9, "turns for each program")
    commands.add_graphcc_flag(parser)
    flags = parser.parse_args()
    graphcc = flags.graphcc or commands.build_graphcc()
    timing.pin_to_last_core()

    cpus = ["", builds.host_cpu()]
    try:
        runtimes = " and ".join(f"{builds.tensorflow_runtime(cpu)[1]:.0f} s" for cpu in cpus)
        rows = [_compare(graphcc, model, cpu, flags.rounds) for cpu in cpus for model in _MODELS]
    except BenchmarkError as error:
        sys.exit(f"error: {error}")
    print(f"TensorFlow {builds.TENSORFLOW_VERSION} / graphcc\n\n{markdown.table(_HEADING, rows)}")
    print(f"\nTensorFlow's runtime took a further {runtimes} to compile, once for each CPU.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
