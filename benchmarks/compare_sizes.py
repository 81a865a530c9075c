"""Compiles each model at two sizes, one ten times the other, and compares what that costs."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import commands, markdown, scale_graphs
from benchmarks.commands import BenchmarkError
from build_tools.configure.environments import ROOT

_FACTOR = 10
_MAX_RATIO = 13
_OPS = 2000
_MATRICES, _WIDTH = 25, 1000  # 100 MB of f32.
_BACKENDS = {"CPU": [], "CUDA": ["--backend=cuda", "--ptxas=none"]}
_HEADING = ["Model", "Backend", "Small, s", "Large, s", "Ratio", "Small, MB", "Large, MB", "Ratio"]

# Writes a model of some times the small size into a folder, and gives graphcc's arguments for it.
_Writer = Callable[[int, Path], list[str]]


def _write_graph(graph: Callable[[int], str], times: int, folder: Path) -> list[str]:
    model = folder / f"graph{times}.mlir"
    model.write_text(graph(times * _OPS))
    return [str(model)]


def _write_gradient(times: int, folder: Path) -> list[str]:
    """The backward pass makes up the other two thirds of the ops."""
    model = _write_graph(lambda ops: scale_graphs.layers(ops // 3), times, folder)
    return [*model, "--grad=0,1", "--cotangents"]


def _write_weights(times: int, folder: Path) -> list[str]:
    count = times * _MATRICES
    model = folder / f"dense{times}.mlir"
    model.write_text(scale_graphs.dense(count, _WIDTH))
    arguments = [str(model)]
    for position in range(1, count + 1):
        matrix = folder / f"{position}.npy"
        np.save(matrix, np.random.default_rng(position).random((_WIDTH, _WIDTH), np.float32))
        arguments.append(f"--constant={position}={matrix}")
    return arguments


_MODELS: dict[str, _Writer] = {
    **{name: partial(_write_graph, graph) for name, graph in scale_graphs.GRAPHS.items()},
    "Gradient of layers": _write_gradient,
    "Weights": _write_weights,
}


def _cells(small: float, large: float) -> list[str]:
    ratio = large / small
    mark = "**" if ratio > _MAX_RATIO else ""
    return [markdown.figure(small), markdown.figure(large), f"{mark}{ratio:.1f}{mark}"]


def _compare(graphcc: Path, name: str, rounds: int, folder: Path) -> list[list[str]]:
    def least_cost(arguments: list[str]) -> tuple[float, float]:
        command: list[str | Path] = [graphcc, "compile", *arguments, "-o", folder / "model.o"]
        runs = [commands.run_measured(*command) for _ in range(rounds)]
        return min(run["cpu_seconds"] for run in runs), min(run["peak_bytes"] for run in runs) / 1e6

    models = [_MODELS[name](times, folder) for times in (1, _FACTOR)]
    rows = []
    for backend, flags in _BACKENDS.items():
        small, large = (least_cost(model + flags) for model in models)
        rows.append([name, backend, *_cells(small[0], large[0]), *_cells(small[1], large[1])])
        print(*rows[-1], file=sys.stderr)
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(prog="benchmarks/scale.py", description=__doc__)
    parser.add_argument("--only", default="", metavar="TEXT", help="the models with it in the name")
    commands.add_rounds_flag(parser, 3, "compiles, of which the best counts")
    parser.add_argument("--publish", action="store_true", help="update docs/performance/scale.md")
    commands.add_graphcc_flag(parser)
    flags = parser.parse_args()
    names = [name for name in _MODELS if flags.only.lower() in name.lower()]
    if not names:
        parser.error(f"--only matches none of: {', '.join(_MODELS)}")
    if flags.publish and flags.only:
        parser.error("--publish needs every model")
    graphcc = flags.graphcc or commands.build_graphcc()
    # These suit the peers of other benchmarks. Here they would add to the memory that is measured.
    for variable in [name for name in os.environ if name.startswith("MALLOC_")]:
        del os.environ[variable]

    rows = []
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                rows += _compare(graphcc, name, flags.rounds, Path(scratch))
            except BenchmarkError as error:
                sys.exit(f"error: {name} {error}")
    table = markdown.table(_HEADING, rows)
    print(table)
    if flags.publish:
        markdown.replace_results(ROOT / "docs/performance/scale.md", table)
    return 0


if __name__ == "__main__":
    sys.exit(main())
