"""A matrix product, and a multilayer perceptron."""

from __future__ import annotations

import numpy as np

from benchmarks.workloads.layers import perceptron, perceptron_weights
from benchmarks.workloads.workload import Workload, normal


def matmul(rng: np.random.Generator) -> Workload:
    return Workload(lambda _, a, b: a @ b, None, [normal(rng, 1024, 1024) for _ in range(2)])


def mlp(rng: np.random.Generator, batch: int) -> Workload:
    layers = perceptron_weights(rng, 784, 1024, 1024, 1024, 10)
    return Workload(perceptron, layers, [normal(rng, batch, 784)])
