"""Checks the gradients of small StableHLO functions against central differences in f64."""

import re
from dataclasses import dataclass

import numpy as np

from tests.hlo.transforms.expand.algorithms import programs
from tests.hlo.transforms.expand.algorithms.programs import type_of

STEP = 1e-6
DIRECTIONS = 2


def spell_out(text):
    """`f64[2,3]` is a tensor type, `c128` is complex, and `$add` is stablehlo.add."""

    def tensor(match):
        element = match[1].replace("c128", "complex<f64>")
        return f"tensor<{''.join(f'{size}x' for size in match[2].split(',') if size)}{element}>"

    return re.sub(r"\b([cfi]\d+|ui\d+)\[([\d,]*)\]", tensor, text).replace("$", "stablehlo.")


@dataclass
class Case:
    """The body's last line returns tensors of f64. Every input of f64 is differentiated."""

    body: str
    inputs: dict[str, np.ndarray]

    def result_types(self):
        return spell_out(self.body).strip().rsplit(" : ", 1)[1]

    def function(self, name):
        arguments = ", ".join(f"%{key}: {type_of(x)}" for key, x in self.inputs.items())
        heading = f"func.func @{name}({arguments}) -> ({self.result_types()})"
        return f"{heading} {{\n{spell_out(self.body)}\n}}\n"

    def floats(self):
        return [i for i, x in enumerate(self.inputs.values()) if x.dtype == np.float64]

    def evaluate(self, points):
        """The results for each list of inputs, from one run."""
        types = self.result_types()
        count = len(types.split(", "))
        operand_types = ", ".join(map(type_of, points[0]))
        arguments, calls, results = [], [], []
        for p, point in enumerate(points):
            arguments += [f"%a{p}_{i}: {type_of(x)}" for i, x in enumerate(point)]
            operands = ", ".join(f"%a{p}_{i}" for i in range(len(point)))
            calls.append(f"%r{p}:{count} = call @f({operands}) : ({operand_types}) -> ({types})")
            results += [f"%r{p}#{i}" for i in range(count)]
        all_types = ", ".join([types] * len(points))
        heading = f"func.func @main({', '.join(arguments)}) -> ({all_types}) {{"
        lines = [heading, *calls, f"return {', '.join(results)} : {all_types}", "}"]
        flat = [x for point in points for x in point]
        values = programs.run(self.function("f") + "\n".join(lines), flat, "interpreter")
        return [values[i : i + count] for i in range(0, len(values), count)]

    def gradients(self, cotangents, backend="interpreter"):
        """The results, and then the gradients."""
        flags = f"{backend} --cotangents --grad {','.join(map(str, self.floats()))}"
        values = programs.run(self.function("main"), [*self.inputs.values(), *cotangents], flags)
        return values[: len(cotangents)], values[len(cotangents) :]

    def check(self):
        rng = np.random.default_rng(0)
        base = list(self.inputs.values())
        moves = [(i, rng.normal(size=base[i].shape)) for i in self.floats() * DIRECTIONS]
        points = [
            [*base[:i], np.asarray(base[i] + step * direction), *base[i + 1 :]]
            for i, direction in moves
            for step in (STEP, -STEP)
        ]
        results, *moved = self.evaluate([base, *points])
        cotangents = [rng.normal(size=y.shape) for y in results]
        totals = np.array([sum(map(np.vdot, cotangents, ys)) for ys in moved])
        expected = (totals[::2] - totals[1::2]) / (2 * STEP)
        assert np.isfinite(expected).all() and expected.any(), "the case proves nothing"
        for backend in programs.BACKENDS:
            values, gradients = self.gradients(cotangents, backend)
            for actual, wanted in zip(values, results, strict=True):
                np.testing.assert_allclose(actual, wanted, rtol=1e-10, atol=1e-12)
            of_input = dict(zip(self.floats(), gradients, strict=True))
            slopes = [np.vdot(of_input[i], direction) for i, direction in moves]
            np.testing.assert_allclose(slopes, expected, rtol=1e-6, atol=1e-7, err_msg=backend)


def case(body, **inputs):
    """An input is an array, or the shape of a random one."""
    rng = np.random.default_rng(1)
    return Case(
        body,
        {
            k: rng.normal(size=x) if isinstance(x, tuple) else np.asarray(x)
            for k, x in inputs.items()
        },
    )


def region(op):
    """A region that applies `op` to two scalars, or with "set" returns the second."""
    line = "$return %q" if op == "set" else f"%s = ${op} %p, %q : f64[]\n$return %s"
    return f"({{^bb0(%p: f64[], %q: f64[]):\n{line} : f64[]}})"
