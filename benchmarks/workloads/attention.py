"""Transformers with the shapes of MiniLM-L6, ViT-B/16 and DistilGPT2."""

from __future__ import annotations

import math

import jax
import jax.numpy as jnp
import numpy as np

from benchmarks.workloads.layers import affine_weights, dense, dense_weights, layer_norm
from benchmarks.workloads.workload import Weights, Workload, normal


def _layer_weights(rng: np.random.Generator, width: int) -> Weights:
    return {
        **{name: dense_weights(rng, width, width) for name in ("query", "key", "value", "output")},
        "up": dense_weights(rng, width, 4 * width),
        "down": dense_weights(rng, 4 * width, width),
        "attention_norm": affine_weights(rng, width),
        "mlp_norm": affine_weights(rng, width),
    }


def _project(layer: Weights, x: jax.Array, heads: int) -> list[jax.Array]:
    names = ("query", "key", "value")
    return [dense(layer[name], x).reshape(*x.shape[:2], heads, -1) for name in names]


def _attend(
    layer: Weights, query: jax.Array, key: jax.Array, value: jax.Array, mask: jax.Array = None
) -> jax.Array:
    scores = jnp.einsum("bqhd,bkhd->bhqk", query, key) / math.sqrt(query.shape[-1])
    if mask is not None:
        scores = jnp.where(mask, scores, jnp.finfo(scores.dtype).min)
    mixed = jnp.einsum("bhqk,bkhd->bqhd", jax.nn.softmax(scores), value)
    return dense(layer["output"], mixed.reshape(*query.shape[:2], -1))


def _feed_forward(layer: Weights, x: jax.Array, tanh_gelu: bool) -> jax.Array:
    return dense(layer["down"], jax.nn.gelu(dense(layer["up"], x), approximate=tanh_gelu))


def _pre_norm_encoder(layers: Weights, x: jax.Array, heads: int, tanh_gelu: bool) -> jax.Array:
    for layer in layers:
        query, key, value = _project(layer, layer_norm(layer["attention_norm"], x), heads)
        x = x + _attend(layer, query, key, value)
        x = x + _feed_forward(layer, layer_norm(layer["mlp_norm"], x), tanh_gelu)
    return x


def transformer(
    rng: np.random.Generator, depth: int = 4, tokens: int = 128, width: int = 512
) -> Workload:
    def encode(layers: Weights, x: jax.Array) -> jax.Array:
        return _pre_norm_encoder(layers, x, heads=8, tanh_gelu=True)

    layers = [_layer_weights(rng, width) for _ in range(depth)]
    return Workload(encode, layers, [normal(rng, 1, tokens, width)])


def minilm(rng: np.random.Generator, tokens: int) -> Workload:
    vocabulary, width, heads = 30522, 384, 12

    def encode(weights: Weights, ids: jax.Array, mask: jax.Array, types: jax.Array) -> jax.Array:
        x = jnp.asarray(weights["words"])[ids] + jnp.asarray(weights["types"])[types]
        x = layer_norm(weights["norm"], x + weights["positions"])
        for layer in weights["layers"]:
            query, key, value = _project(layer, x, heads)
            attended = _attend(layer, query, key, value, mask[:, None, None, :] > 0)
            x = layer_norm(layer["attention_norm"], x + attended)
            x = layer_norm(layer["mlp_norm"], x + _feed_forward(layer, x, tanh_gelu=False))
        return x

    weights = {
        "words": normal(rng, vocabulary, width),
        "types": normal(rng, 2, width),
        "positions": normal(rng, tokens, width),
        "norm": affine_weights(rng, width),
        "layers": [_layer_weights(rng, width) for _ in range(6)],
    }
    ids = rng.integers(vocabulary, size=(1, tokens), dtype=np.int32)
    mask = (np.arange(tokens)[None] < tokens - 9).astype(np.int32)
    return Workload(encode, weights, [ids, mask, np.zeros_like(ids)])


def vit(rng: np.random.Generator) -> Workload:
    side, patch, width = 224, 16, 768

    def classify(weights: Weights, image: jax.Array) -> jax.Array:
        x = jax.lax.conv_general_dilated(
            image,
            weights["patch_kernel"],
            window_strides=(patch, patch),
            padding="VALID",
            dimension_numbers=("NHWC", "HWIO", "NHWC"),
        )
        x = (x + weights["patch_bias"]).reshape(1, -1, width)
        x = jnp.concatenate([weights["class_token"], x], axis=1) + weights["positions"]
        x = _pre_norm_encoder(weights["layers"], x, heads=12, tanh_gelu=False)
        return dense(weights["head"], layer_norm(weights["norm"], x)[:, 0])

    weights = {
        "patch_kernel": normal(rng, patch, patch, 3, width, scale=(3 * patch * patch) ** -0.5),
        "patch_bias": normal(rng, width, scale=0.1),
        "class_token": normal(rng, 1, 1, width),
        "positions": normal(rng, (side // patch) ** 2 + 1, width, scale=0.1),
        "layers": [_layer_weights(rng, width) for _ in range(12)],
        "norm": affine_weights(rng, width),
        "head": dense_weights(rng, width, 1000),
    }
    return Workload(classify, weights, [normal(rng, 1, side, side, 3)])


def gpt2_decode(rng: np.random.Generator) -> Workload:
    vocabulary, depth, width, heads, slots = 50257, 6, 768, 12, 256

    def step(
        weights: Weights, token: jax.Array, position: jax.Array, *cache: jax.Array
    ) -> list[jax.Array]:
        words = jnp.asarray(weights["words"])
        x = words[token] + jnp.asarray(weights["positions"])[position]
        updated = []
        for layer, keys, values in zip(weights["layers"], cache[::2], cache[1::2], strict=True):
            query, key, value = _project(layer, layer_norm(layer["attention_norm"], x), heads)
            keys = jax.lax.dynamic_update_slice_in_dim(keys, key, position, axis=1)
            values = jax.lax.dynamic_update_slice_in_dim(values, value, position, axis=1)
            x = x + _attend(layer, query, keys, values, jnp.arange(slots) <= position)
            x = x + _feed_forward(layer, layer_norm(layer["mlp_norm"], x), tanh_gelu=True)
            updated += [keys, values]
        logits = jnp.einsum("btd,vd->btv", layer_norm(weights["norm"], x), words)
        return [logits, *updated]

    weights = {
        "words": normal(rng, vocabulary, width, scale=0.1),
        "positions": normal(rng, 1024, width, scale=0.1),
        "layers": [_layer_weights(rng, width) for _ in range(depth)],
        "norm": affine_weights(rng, width),
    }
    cache = [normal(rng, 1, slots, heads, width // heads) for _ in range(2 * depth)]
    return Workload(step, weights, [np.array([[464]], np.int32), np.array(128, np.int32), *cache])
