"""Counts the arithmetic of a workload as it is written, loops included."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import jax.extend

from benchmarks.workloads.workload import Workload

# One operation per element of the largest operand or result.
_ELEMENTWISE = {
    *("add", "add_any", "sub", "mul", "div", "max", "min", "integer_pow", "square", "reduce_sum"),
    *("sqrt", "rsqrt", "exp", "log", "sin", "cos", "tanh", "logistic", "erfc", "reduce_max"),
}


def flops_by_primitive(workload: Workload) -> dict[str, int]:
    """Every primitive in the workload is a key, even if it only moves data."""
    jaxpr = jax.make_jaxpr(workload.function)(workload.weights, *workload.inputs).jaxpr
    counts: dict[str, int] = {}
    for equation, repeats in _equations(jaxpr, 1):
        name = equation.primitive.name
        counts[name] = counts.get(name, 0) + repeats * _flops(equation)
    return counts


def _equations(jaxpr: Any, repeats: int) -> Iterator[tuple[Any, int]]:
    for equation in jaxpr.eqns:
        yield equation, repeats
        for body in jax.extend.core.jaxprs_in_params(equation.params):
            yield from _equations(body, repeats * equation.params.get("length", 1))


def _flops(equation: Any) -> int:
    name, params = equation.primitive.name, equation.params
    operands = [variable.aval for variable in equation.invars]
    result = equation.outvars[0].aval
    if name == "dot_general":
        contracted = params["dimension_numbers"][0][0]
        return int(2 * result.size * math.prod(operands[0].shape[dim] for dim in contracted))
    if name == "conv_general_dilated":
        channels = operands[1].shape[params["dimension_numbers"].rhs_spec[0]]
        return int(2 * result.size * operands[1].size // channels)
    if name == "fft":
        return int(2.5 * operands[0].size * math.log2(math.prod(params["fft_lengths"])))
    if name == "scatter-add":
        return int(operands[2].size)
    if name in _ELEMENTWISE and result.dtype.kind == "f":
        return int(max(value.size for value in [*operands, result]))
    return 0
