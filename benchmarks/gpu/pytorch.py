"""The workloads as a PyTorch user writes them. Each takes the weights, then the inputs."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from benchmarks.workloads.workload import Weights


def _chain(_: Weights, a: Tensor, b: Tensor) -> Tensor:
    return torch.tanh(a * b + 0.5) * a - torch.relu(b)


def _convolution(_: Weights, x: Tensor, kernel: Tensor, bias: Tensor) -> Tensor:
    """The permutations are views, in PyTorch's channels-last format."""
    y = functional.conv2d(x.permute(0, 3, 1, 2), kernel.permute(0, 3, 1, 2), bias, padding=1)
    return y.relu_().permute(0, 2, 3, 1)


def _attention(_: Weights, *operands: Tensor, causal: bool = False) -> Tensor:
    by_head = (operand.transpose(1, 2) for operand in operands)
    return functional.scaled_dot_product_attention(*by_head, is_causal=causal).transpose(1, 2)


def _dense(weights: Weights, x: Tensor) -> Tensor:
    return functional.linear(x, weights["kernel"].T, weights["bias"])


def _mlp(layers: Weights, x: Tensor) -> Tensor:
    for layer in layers[:-1]:
        x = _dense(layer, x).relu_()
    return _dense(layers[-1], x)


def _layer_norm(_: Weights, x: Tensor, scale: Tensor, shift: Tensor) -> Tensor:
    return functional.layer_norm(x, scale.shape, scale, shift)


def _block(layers: Weights, x: Tensor) -> Tensor:
    (layer,) = layers
    y = _layer_norm(None, x, **layer["attention_norm"])
    heads = (_dense(layer[name], y).unflatten(-1, (8, -1)) for name in ("query", "key", "value"))
    x = x + _dense(layer["output"], _attention(None, *heads).flatten(-2))
    y = _dense(layer["up"], _layer_norm(None, x, **layer["mlp_norm"]))
    return x + _dense(layer["down"], functional.gelu(y, approximate="tanh"))


def _kalman(_: Weights, a: Tensor, h: Tensor, q: Tensor, r: Tensor, observed: Tensor) -> Any:
    identity = torch.eye(6, dtype=a.dtype, device=a.device)
    x, p, means = a.new_zeros(6), identity, []
    for z in observed:
        x, p = a @ x, a @ p @ a.T + q
        projected = h @ p
        gain = torch.linalg.solve_ex(projected @ h.T + r, projected).result.T
        x, p = x + gain @ (z - h @ x), (identity - gain @ h) @ p
        means.append(x)
    return torch.stack(means), p


def _segment_sum(_: Weights, messages: Tensor, targets: Tensor) -> Tensor:
    edges, features = messages.shape
    return messages.new_zeros(edges // 10, features).index_add_(0, targets, messages)


def _cholesky(_: Weights, matrices: Tensor) -> Tensor:
    return torch.linalg.cholesky_ex(matrices).L


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "copy": lambda _, x: x.clone(),
    "chain_f32": _chain,
    "chain_bf16": _chain,
    "bias_gelu": lambda _, x, bias: functional.gelu(x + bias, approximate="tanh"),
    "softmax": lambda _, x: x.softmax(-1),
    "layer_norm": _layer_norm,
    "row_sum": lambda _, x: x.sum(1),
    "column_sum": lambda _, x: x.sum(0),
    "full_sum": lambda _, x: x.sum(),
    "transpose": lambda _, x: x.T.contiguous(),
    "matmul_bf16": lambda _, a, b: a @ b,
    "matmul_tf32": lambda _, a, b: a @ b,
    "matmul_f32": lambda _, a, b: a @ b,
    "convolution_bf16": _convolution,
    "convolution_tf32": _convolution,
    "attention": _attention,
    "attention_causal": partial(_attention, causal=True),
    "sort": lambda _, x: x.sort().values,
    "segment_sum": _segment_sum,
    "mlp": _mlp,
    "block_f32": _block,
    "block_tf32": _block,
    "kalman": _kalman,
    "cholesky_8": _cholesky,
    "cholesky_64": _cholesky,
}
