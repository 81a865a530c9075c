"""Times graphcc's gradients against graphcc compiling the graph that jax.grad makes."""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from benchmarks import commands, markdown, timing
from benchmarks.commands import BenchmarkError
from benchmarks.form import TOLERANCE, Form
from benchmarks.systems.graphcc import Instance
from benchmarks.workloads import attention, learning
from benchmarks.workloads.layers import dense, dense_weights
from benchmarks.workloads.workload import Weights, Workload, normal
from build_tools.configure.environments import ROOT

_HEADING = ["Model", "`--grad`, ms", "JAX's graph, ms", "Ratio", "Relative error"]


def _cnn(rng: np.random.Generator) -> Workload:
    """Three convolutions and a classifier, on eight 32x32 images."""

    def convolve(kernel: jax.Array, x: jax.Array, stride: int) -> jax.Array:
        layout = ("NHWC", "HWIO", "NHWC")
        y = jax.lax.conv_general_dilated(x, kernel, (stride, stride), "SAME", None, None, layout)
        return jax.nn.relu(y)

    def classify(weights: Weights, x: jax.Array) -> jax.Array:
        first, second, third = weights["kernels"]
        window = (1, 2, 2, 1)
        x = convolve(first, x, 1)
        x = jax.lax.reduce_window(x, -jnp.inf, jax.lax.max, window, window, "VALID")
        x = convolve(third, convolve(second, x, 1), 2)
        return jax.nn.log_softmax(dense(weights["classes"], x.mean(axis=(1, 2))))

    kernels = [
        normal(rng, 3, 3, inputs, outputs, scale=(9 * inputs) ** -0.5)
        for inputs, outputs in [(3, 32), (32, 64), (64, 64)]
    ]
    weights = {"kernels": kernels, "classes": dense_weights(rng, 64, 10)}
    return Workload(classify, weights, [normal(rng, 8, 32, 32, 3)])


_MODELS: dict[str, Callable[[np.random.Generator], Workload]] = {
    "CNN": _cnn,
    "Transformer block": partial(attention.transformer, depth=1, width=256),
    "LSTM": learning.lstm,
}


def _largest_error(actual: list[Any], expected: list[Any]) -> float:
    """Relative to the largest gradient: some, such as that of the keys' bias, are only rounding."""
    ours, theirs = (np.concatenate([x.ravel() for x in each[1:]]) for each in (actual, expected))
    of_loss = abs(actual[0] / expected[0] - 1)
    return float(np.max([of_loss, np.abs(ours - theirs).max() / np.abs(theirs).max()]))


def _compare(graphcc: Path, name: str, rounds: int, folder: Path) -> list[str]:
    """Differentiates a loss in all the weights and inputs."""
    workload = _MODELS[name](np.random.default_rng(0))
    arrays, structure = jax.tree.flatten([workload.weights, *workload.inputs])

    def loss(*leaves: jax.Array) -> jax.Array:
        return jnp.square(workload.function(*jax.tree.unflatten(structure, leaves))).mean()

    positions = range(len(arrays))
    with_gradients = jax.jit(jax.value_and_grad(loss, positions))
    expected = [np.asarray(x) for x in jax.tree.leaves(with_gradients(*arrays))]

    def build(variant: str, function: Any, *flags: str) -> Instance:
        model = folder / variant / "model.mlir"
        model.parent.mkdir(parents=True)
        model.write_text(function.lower(*arrays).as_text())
        commands.run_measured(graphcc, "compile", model, "-o", model.with_suffix(".so"), *flags)
        form = Form("JAX", model, {str(i): x for i, x in enumerate(arrays)}, expected)
        return Instance(model.with_suffix(".so"), form, threads=1)

    ours = build("ours", jax.jit(loss), "--grad", ",".join(map(str, positions)))
    theirs = build("theirs", with_gradients)
    errors = [_largest_error(each.invoke(), expected) for each in (ours, theirs)]
    if not np.max(errors) <= TOLERANCE:
        raise BenchmarkError(f"{name} differs from jax.grad by {np.max(errors):.1e} of the largest")
    seconds = timing.median_seconds([ours.invoke, theirs.invoke], rounds)
    times = [markdown.figure(1e3 * each) for each in seconds]
    return [name, *times, f"{seconds[0] / seconds[1]:.2f}", f"{errors[0]:.0e}"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="benchmarks/gradients.py", description=__doc__)
    commands.add_rounds_flag(parser, 15, "turns for each program")
    parser.add_argument("--publish", action="store_true", help="update docs/gradients.md")
    commands.add_graphcc_flag(parser)
    flags = parser.parse_args()
    graphcc = flags.graphcc or commands.build_graphcc()
    timing.pin_to_last_core()

    with tempfile.TemporaryDirectory() as scratch:
        try:
            rows = [_compare(graphcc, name, flags.rounds, Path(scratch, name)) for name in _MODELS]
        except BenchmarkError as error:
            sys.exit(f"error: {error}")
    table = markdown.table(_HEADING, rows)
    print(table)
    if flags.publish:
        markdown.replace_results(ROOT / "docs" / "gradients.md", table)
    return 0


if __name__ == "__main__":
    sys.exit(main())
