"""The GPU's workloads, each at a size to time and one to check. Their twins are in pytorch.py."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import jax
import jax.numpy as jnp
import numpy as np

from benchmarks.form import TOLERANCE
from benchmarks.gpu.results import Group
from benchmarks.workloads import attention, data, dense, simulation
from benchmarks.workloads.catalog import Maker
from benchmarks.workloads.layers import layer_norm
from benchmarks.workloads.workload import Weights, Workload, normal

# An input that is drawn from the standard normal distribution where it is needed.
Noise = jax.ShapeDtypeStruct
Precision = Literal["f64", "f32", "tf32", "bf16"]
Shape = tuple[int, ...]

_TOLERANCES = {"f64": 1e-9, "f32": TOLERANCE, "tf32": 3e-3, "bf16": 2e-2}


@dataclass(frozen=True)
class Entry:
    group: Group
    precision: Precision
    full: Maker
    small: Maker

    @property
    def tolerance(self) -> float:
        """Of an output's largest difference over its largest value."""
        return _TOLERANCES[self.precision]

    @contextlib.contextmanager
    def settings(self) -> Iterator[None]:
        """By default, XLA:GPU multiplies f32 as TF32."""
        products = "highest" if self.precision == "f32" else "default"
        with jax.enable_x64(self.precision == "f64"), jax.default_matmul_precision(products):
            yield


def _on_noise(
    group: Group,
    precision: Precision,
    function: Callable[..., Any],
    full: list[Shape],
    small: list[Shape],
) -> Entry:
    def maker(shapes: list[Shape]) -> Maker:
        inputs = [Noise(shape, jnp.bfloat16 if precision == "bf16" else "f4") for shape in shapes]
        return lambda _: Workload(lambda _, *arrays: function(*arrays), None, inputs)

    return Entry(group, precision, maker(full), maker(small))


def _memory_bound(
    function: Callable[..., Any], matrices: int = 1, rows: int = 0, precision: Precision = "f32"
) -> Entry:
    """Each matrix takes 256 MB, five times an H100's L2 cache."""

    def shapes(height: int, width: int) -> list[Shape]:
        return [*[(height, width)] * matrices, *[(width,)] * rows]

    height = 32768 if precision == "bf16" else 16384
    return _on_noise("memory", precision, function, shapes(height, 4096), shapes(72, 512))


def _chain(a: jax.Array, b: jax.Array) -> jax.Array:
    return jnp.tanh(a * b + 0.5) * a - jnp.maximum(b, 0)


def _layer_norm(x: jax.Array, scale: jax.Array, shift: jax.Array) -> jax.Array:
    return layer_norm({"scale": scale, "shift": shift}, x)


def _matmul(precision: Precision) -> Entry:
    return _on_noise("compute", precision, jnp.matmul, [(4096, 4096)] * 2, [(136, 192), (192, 256)])


def _convolution(precision: Precision) -> Entry:
    def layer(x: jax.Array, kernel: jax.Array, bias: jax.Array) -> jax.Array:
        layouts = ("NHWC", "OHWI", "NHWC")
        y = jax.lax.conv_general_dilated(x, kernel, (1, 1), "SAME", dimension_numbers=layouts)
        return jax.nn.relu(y + bias)

    full: list[Shape] = [(64, 56, 56, 128), (128, 3, 3, 128), (128,)]
    return _on_noise("compute", precision, layer, full, [(2, 9, 9, 32), (64, 3, 3, 32), (64,)])


def _attention(causal: bool) -> Entry:
    attend = partial(jax.nn.dot_product_attention, is_causal=causal)
    return _on_noise("compute", "bf16", attend, [(4, 2048, 16, 64)] * 3, [(1, 128, 2, 64)] * 3)


def _transformer_block(precision: Precision) -> Entry:
    block = partial(attention.transformer, depth=1)
    return Entry("latency", precision, block, partial(block, tokens=32, width=64))


def _cholesky(batch: int, side: int) -> Entry:
    def factor(_: Weights, matrices: jax.Array) -> jax.Array:
        return jax.lax.linalg.cholesky(matrices, symmetrize_input=False)

    def make(rng: np.random.Generator, batch: int) -> Workload:
        roots = normal(rng, batch, side, side, scale=side**-0.5)
        return Workload(factor, None, [roots @ roots.mT + np.eye(side, dtype=np.float32)])

    return Entry("latency", "f32", partial(make, batch=batch), partial(make, batch=5))


def _sized(group: Group, make: Callable[..., Workload], size: str, full: int, small: int) -> Entry:
    return Entry(group, "f32", partial(make, **{size: full}), partial(make, **{size: small}))


_mlp = partial(dense.mlp, batch=1)

CATALOG = {
    "copy": _memory_bound(jnp.copy),
    "chain_f32": _memory_bound(_chain, matrices=2),
    "chain_bf16": _memory_bound(_chain, matrices=2, precision="bf16"),
    "bias_gelu": _memory_bound(lambda x, bias: jax.nn.gelu(x + bias), rows=1),
    "softmax": _memory_bound(jax.nn.softmax),
    "layer_norm": _memory_bound(_layer_norm, rows=2),
    "row_sum": _memory_bound(partial(jnp.sum, axis=1)),
    "column_sum": _memory_bound(partial(jnp.sum, axis=0)),
    "full_sum": _memory_bound(jnp.sum),
    "transpose": _memory_bound(jnp.transpose),
    "matmul_bf16": _matmul("bf16"),
    "matmul_tf32": _matmul("tf32"),
    "matmul_f32": _matmul("f32"),
    "convolution_bf16": _convolution("bf16"),
    "convolution_tf32": _convolution("tf32"),
    "attention": _attention(causal=False),
    "attention_causal": _attention(causal=True),
    "sort": _sized("compute", data.sort, "keys", 1 << 22, 5000),
    "segment_sum": _sized("compute", data.segment_sum, "edges", 1_000_000, 1000),
    "mlp": Entry("latency", "f32", _mlp, partial(_mlp, inputs=100, width=128)),
    "block_f32": _transformer_block("f32"),
    "block_tf32": _transformer_block("tf32"),
    "kalman": Entry("latency", "f64", simulation.kalman, partial(simulation.kalman, steps=20)),
    "cholesky_8": _cholesky(batch=4096, side=8),
    "cholesky_64": _cholesky(batch=256, side=64),
}
