"""A matrix product, and a multilayer perceptron."""

from __future__ import annotations

import numpy as np

from benchmarks.workloads.layers import perceptron, perceptron_weights
from benchmarks.workloads.workload import Workload, normal


def matmul(rng: np.random.Generator) -> Workload:
    return Workload(lambda _, a, b: a @ b, None, [normal(rng, 1024, 1024) for _ in range(2)])


def mlp(rng: np.random.Generator, batch: int, inputs: int = 784, width: int = 1024) -> Workload:
    layers = perceptron_weights(rng, inputs, width, width, width, 10)
    return Workload(perceptron, layers, [normal(rng, batch, inputs)])
