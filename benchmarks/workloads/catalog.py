"""The workloads by name. To add one, write it as a JAX user would, and give it a row."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.workloads import attention, convolutional, data, dense, learning, simulation
from benchmarks.workloads.workload import Workload

Maker = Callable[[np.random.Generator], Workload]

GROUPS: dict[str, dict[str, Maker]] = {
    "networks": {
        "matmul": dense.matmul,
        "mlp_1": partial(dense.mlp, batch=1),
        "mlp": partial(dense.mlp, batch=256),
        "resnet50": partial(convolutional.resnet, depths=[3, 4, 6, 3], bottleneck=True),
        "mobilenet_v2": convolutional.mobilenet_v2,
        "minilm_128": partial(attention.minilm, tokens=128),
        "minilm_512": partial(attention.minilm, tokens=512),
        "vit": attention.vit,
        "gpt2_decode": attention.gpt2_decode,
    },
    "programs": {
        "kalman": simulation.kalman,
        "rollout_grad": simulation.rollout_grad,
        "lstm": learning.lstm,
        "rigid_body": simulation.rigid_body,
        "nbody": simulation.nbody,
        "stencil": simulation.stencil,
        "adam": learning.adam,
        "stft": data.stft,
        "sort": data.sort,
        "segment_sum": data.segment_sum,
    },
    "extras": {
        "resnet18": partial(convolutional.resnet, depths=[2, 2, 2, 2], bottleneck=False),
        "transformer": attention.transformer,
    },
}
GROUP_OF = {name: group for group, makers in GROUPS.items() for name in makers}

# Networks whose ONNX form is built from the same weights. The others are exported from PyTorch.
PLAIN_PRODUCTS = {"matmul", "mlp_1", "mlp"}


def make(name: str) -> Workload:
    return GROUPS[GROUP_OF[name]][name](np.random.default_rng(0))
