"""A recurrent network's scan, and a training step."""

from __future__ import annotations

import jax
import jax.numpy as jnp
import numpy as np

from benchmarks.workloads.layers import dense, dense_weights, perceptron, perceptron_weights
from benchmarks.workloads.workload import Weights, Workload, normal

Pair = tuple[jax.Array, jax.Array]


def lstm(rng: np.random.Generator) -> Workload:
    steps, features, width = 200, 32, 128

    def run(weights: Weights, sequence: jax.Array) -> jax.Array:
        def cell(state: Pair, x: jax.Array) -> tuple[Pair, jax.Array]:
            h, c = state
            i, f, g, o = jnp.split(dense(weights["input"], x) + h @ weights["hidden"], 4)
            c = jax.nn.sigmoid(f) * c + jax.nn.sigmoid(i) * jnp.tanh(g)
            h = jax.nn.sigmoid(o) * jnp.tanh(c)
            return (h, c), h

        return jax.lax.scan(cell, (jnp.zeros(width), jnp.zeros(width)), sequence)[1]

    weights = {
        "input": dense_weights(rng, features, 4 * width),
        "hidden": normal(rng, width, 4 * width, scale=width**-0.5),
    }
    return Workload(run, weights, [normal(rng, steps, features)])


def _cross_entropy(layers: Weights, images: jax.Array, labels: jax.Array) -> jax.Array:
    scores = jax.nn.log_softmax(perceptron(layers, images))
    return -jnp.take_along_axis(scores, labels[:, None], axis=1).mean()


def adam(rng: np.random.Generator) -> Workload:
    """One step on a batch of 64. The parameters and both moments are inputs and outputs."""
    batch, rate, beta1, beta2 = 64, 1e-3, 0.9, 0.999

    def train(
        _: Weights, images: jax.Array, labels: jax.Array, count: jax.Array, *state: jax.Array
    ) -> Weights:
        params, m, v = jax.tree.unflatten(structure, state)
        loss, grads = jax.value_and_grad(_cross_entropy)(params, images, labels)
        m = jax.tree.map(lambda m, g: beta1 * m + (1 - beta1) * g, m, grads)
        v = jax.tree.map(lambda v, g: beta2 * v + (1 - beta2) * g * g, v, grads)

        def update(p: jax.Array, m: jax.Array, v: jax.Array) -> jax.Array:
            return p - rate * m / (1 - beta1**count) / (jnp.sqrt(v / (1 - beta2**count)) + 1e-8)

        return loss, jax.tree.map(update, params, m, v), m, v

    params = perceptron_weights(rng, 784, 256, 128, 10)
    m = jax.tree.map(lambda p: normal(rng, *p.shape, scale=0.01), params)
    v = jax.tree.map(lambda p: 1e-4 * np.exp(normal(rng, *p.shape)), params)
    state, structure = jax.tree.flatten((params, m, v))
    labels = rng.integers(10, size=batch, dtype=np.int32)
    return Workload(train, None, [normal(rng, batch, 784), labels, np.array(100, np.int32), *state])
