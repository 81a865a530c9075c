"""Programs that transform, order and gather data."""

from __future__ import annotations

import jax
import jax.numpy as jnp
import numpy as np

from benchmarks.workloads.workload import Weights, Workload, normal


def stft(rng: np.random.Generator) -> Workload:
    """The magnitude spectrogram of ten seconds at 16 kHz."""
    window, hop = 512, 128

    def spectrogram(_: Weights, audio: jax.Array) -> jax.Array:
        starts = jnp.arange(0, audio.size - window + 1, hop)
        frames = audio[starts[:, None] + jnp.arange(window)]
        return jnp.abs(jnp.fft.rfft(frames * jnp.hanning(window)))

    return Workload(spectrogram, None, [normal(rng, 160_000)])


def sort(rng: np.random.Generator, keys: int = 250_000) -> Workload:
    return Workload(lambda _, x: jnp.sort(x), None, [normal(rng, keys)])


def segment_sum(rng: np.random.Generator, edges: int = 100_000) -> Workload:
    """Sums the messages of a graph's edges, which come in no order, at their nodes."""
    nodes, features = edges // 10, 32

    def gather_messages(_: Weights, messages: jax.Array, targets: jax.Array) -> jax.Array:
        return jax.ops.segment_sum(messages, targets, num_segments=nodes)

    targets = rng.integers(nodes, size=edges, dtype=np.int32)
    return Workload(gather_messages, None, [normal(rng, edges, features), targets])
