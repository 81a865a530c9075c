"""ResNets and MobileNetV2, with batch normalisation, on one 224x224 NHWC image."""

from __future__ import annotations

import itertools

import jax
import jax.numpy as jnp
import numpy as np

from benchmarks.workloads.layers import affine_weights, dense, dense_weights, normalize
from benchmarks.workloads.workload import Weights, Workload, normal

# Each stage's expansion, channels, blocks and stride.
_MOBILENET_STAGES = [
    (1, 16, 1, 1),
    (6, 24, 2, 2),
    (6, 32, 3, 2),
    (6, 64, 4, 2),
    (6, 96, 3, 1),
    (6, 160, 3, 2),
    (6, 320, 1, 1),
]


def _conv_norm_weights(rng: np.random.Generator, size: int, inputs: int, outputs: int) -> Weights:
    return {
        "kernel": normal(rng, size, size, inputs, outputs, scale=(size * size * inputs) ** -0.5),
        "mean": normal(rng, outputs, scale=0.1),
        "variance": np.exp(normal(rng, outputs, scale=0.1)),
        **affine_weights(rng, outputs),
    }


def _conv_norm(weights: Weights, x: jax.Array, stride: int = 1) -> jax.Array:
    size, _, inputs_per_group, _ = weights["kernel"].shape
    x = jax.lax.conv_general_dilated(
        x,
        weights["kernel"],
        window_strides=(stride, stride),
        padding=[(size // 2, size // 2)] * 2,
        dimension_numbers=("NHWC", "HWIO", "NHWC"),
        feature_group_count=x.shape[-1] // inputs_per_group,
    )
    return normalize(weights, x, weights["mean"], weights["variance"])


def _residual_block_weights(
    rng: np.random.Generator, inputs: int, width: int, bottleneck: bool
) -> Weights:
    if bottleneck:
        convolutions = [(1, inputs, width), (3, width, width), (1, width, 4 * width)]
    else:
        convolutions = [(3, inputs, width), (3, width, width)]
    outputs = convolutions[-1][-1]
    return {
        "branch": [_conv_norm_weights(rng, *convolution) for convolution in convolutions],
        "shortcut": _conv_norm_weights(rng, 1, inputs, outputs) if inputs != outputs else None,
    }


def _residual_block(weights: Weights, x: jax.Array, stride: int) -> jax.Array:
    *reduce, spatial, last = weights["branch"]
    y = jax.nn.relu(_conv_norm(reduce[0], x)) if reduce else x
    y = _conv_norm(last, jax.nn.relu(_conv_norm(spatial, y, stride)))
    shortcut = weights["shortcut"]
    return jax.nn.relu(y + (_conv_norm(shortcut, x, stride) if shortcut else x))


def resnet(rng: np.random.Generator, depths: list[int], bottleneck: bool) -> Workload:
    def classify(weights: Weights, image: jax.Array) -> jax.Array:
        x = jax.nn.relu(_conv_norm(weights["stem"], image, stride=2))
        padding = [(0, 0), (1, 1), (1, 1), (0, 0)]
        x = jax.lax.reduce_window(x, -jnp.inf, jax.lax.max, (1, 3, 3, 1), (1, 2, 2, 1), padding)
        for block, stride in zip(weights["blocks"], strides, strict=True):
            x = _residual_block(block, x, stride)
        return dense(weights["head"], x.mean(axis=(1, 2)))

    widths = [64 << stage for stage, depth in enumerate(depths) for _ in range(depth)]
    strides = [width // before for before, width in itertools.pairwise([64, *widths])]
    channels = [64, *(4 * width if bottleneck else width for width in widths)]
    weights = {
        "stem": _conv_norm_weights(rng, 7, 3, channels[0]),
        "blocks": [
            _residual_block_weights(rng, inputs, width, bottleneck)
            for inputs, width in zip(channels[:-1], widths, strict=True)
        ],
        "head": dense_weights(rng, channels[-1], 1000),
    }
    return Workload(classify, weights, [normal(rng, 1, 224, 224, 3)])


def _inverted_block_weights(
    rng: np.random.Generator, inputs: int, expansion: int, outputs: int
) -> Weights:
    hidden = inputs * expansion
    return {
        "expand": _conv_norm_weights(rng, 1, inputs, hidden) if expansion > 1 else None,
        "depthwise": _conv_norm_weights(rng, 3, 1, hidden),
        "project": _conv_norm_weights(rng, 1, hidden, outputs),
    }


def _inverted_block(weights: Weights, x: jax.Array, stride: int) -> jax.Array:
    y = jax.nn.relu6(_conv_norm(weights["expand"], x)) if weights["expand"] else x
    y = _conv_norm(weights["project"], jax.nn.relu6(_conv_norm(weights["depthwise"], y, stride)))
    return x + y if x.shape == y.shape else y


def mobilenet_v2(rng: np.random.Generator) -> Workload:
    def classify(weights: Weights, image: jax.Array) -> jax.Array:
        x = jax.nn.relu6(_conv_norm(weights["stem"], image, stride=2))
        for block, stride in zip(weights["blocks"], strides, strict=True):
            x = _inverted_block(block, x, stride)
        x = jax.nn.relu6(_conv_norm(weights["widen"], x))
        return dense(weights["head"], x.mean(axis=(1, 2)))

    blocks, strides, inputs = [], [], 32
    for expansion, outputs, count, first_stride in _MOBILENET_STAGES:
        for index in range(count):
            blocks.append(_inverted_block_weights(rng, inputs, expansion, outputs))
            strides.append(1 if index else first_stride)
            inputs = outputs
    weights = {
        "stem": _conv_norm_weights(rng, 3, 3, 32),
        "blocks": blocks,
        "widen": _conv_norm_weights(rng, 1, inputs, 1280),
        "head": dense_weights(rng, 1280, 1000),
    }
    return Workload(classify, weights, [normal(rng, 1, 224, 224, 3)])
