"""A JAX function with its weights and inputs."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np

from benchmarks.form import Array

Weights = Any  # Arrays in nested lists and dictionaries.


@dataclass(frozen=True)
class Workload:
    function: Callable[..., Any]  # Takes the weights, then the inputs.
    weights: Weights
    inputs: list[Array]

    @property
    def is_f64(self) -> bool:
        return any(array.dtype == np.float64 for array in self.inputs)

    @property
    def weight_bytes(self) -> int:
        return sum(array.nbytes for array in jax.tree.leaves(self.weights))

    def with_constant_weights(self) -> Any:
        """The jitted function of the inputs alone."""
        return jax.jit(functools.partial(self.function, self.weights))


def normal(rng: np.random.Generator, *shape: int, scale: float = 1.0) -> Array:
    return rng.standard_normal(shape, dtype=np.float32) * np.float32(scale)
