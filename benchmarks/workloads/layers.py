"""Layers that several workloads share, and random weights for them."""

from __future__ import annotations

import itertools

import jax
import numpy as np

from benchmarks.workloads.workload import Weights, normal


def dense_weights(rng: np.random.Generator, inputs: int, outputs: int) -> Weights:
    return {
        "kernel": normal(rng, inputs, outputs, scale=inputs**-0.5),
        "bias": normal(rng, outputs, scale=0.1),
    }


def dense(weights: Weights, x: jax.Array) -> jax.Array:
    return x @ weights["kernel"] + weights["bias"]


def perceptron_weights(rng: np.random.Generator, *widths: int) -> Weights:
    return [dense_weights(rng, *pair) for pair in itertools.pairwise(widths)]


def perceptron(layers: Weights, x: jax.Array) -> jax.Array:
    for layer in layers[:-1]:
        x = jax.nn.relu(dense(layer, x))
    return dense(layers[-1], x)


def affine_weights(rng: np.random.Generator, width: int) -> Weights:
    return {"scale": 1 + normal(rng, width, scale=0.1), "shift": normal(rng, width, scale=0.1)}


def normalize(weights: Weights, x: jax.Array, mean: jax.Array, variance: jax.Array) -> jax.Array:
    return (x - mean) * (jax.lax.rsqrt(variance + 1e-5) * weights["scale"]) + weights["shift"]


def layer_norm(weights: Weights, x: jax.Array) -> jax.Array:
    return normalize(weights, x, x.mean(axis=-1, keepdims=True), x.var(axis=-1, keepdims=True))
