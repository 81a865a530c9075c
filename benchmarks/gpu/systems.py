"""A workload's tensors on the GPU, and each system's way to run it on them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import jax
import jax.dlpack
import numpy as np
import torch

from benchmarks.gpu import pytorch, workloads
from benchmarks.gpu.model import Model


@dataclass(frozen=True)
class Runner:
    enqueue: Callable[[], Any]  # Starts a call, and returns its outputs.
    wait: Callable[[Any], object]  # Takes what the last call returned.

    def run(self, calls: int = 1) -> Any:
        for _ in range(calls):
            outputs = self.enqueue()
        self.wait(outputs)
        return outputs


class Problem:
    def __init__(self, name: str) -> None:
        self.entry = workloads.CATALOG[name]
        self._workload = self.entry.full(np.random.default_rng(0))
        self._twin = pytorch.FUNCTIONS[name]

    def compile_with_xla(self) -> Any:
        """Takes the arguments flat, so that no call spends time on their tree."""
        leaves, tree = jax.tree.flatten((self._workload.weights, *self._workload.inputs))

        def flat(*arrays: jax.Array) -> Any:
            return jax.tree.leaves(self._workload.function(*tree.unflatten(arrays)))

        with self.entry.settings():
            return jax.jit(flat).lower(*leaves).compile()

    def upload(self) -> Any:
        """The arguments as PyTorch's tensors. Every system reads this same memory."""

        def tensor(leaf: Any) -> Any:
            if isinstance(leaf, workloads.Noise):
                return torch.randn(leaf.shape, dtype=getattr(torch, leaf.dtype.name), device="cuda")
            return torch.from_numpy(leaf).cuda()

        torch.manual_seed(0)
        arguments = jax.tree.map(tensor, (self._workload.weights, *self._workload.inputs))
        torch.cuda.synchronize()
        return arguments

    def xla(self, compiled: Any, arguments: Any) -> Runner:
        arrays = [jax.dlpack.from_dlpack(tensor) for tensor in jax.tree.leaves(arguments)]
        return Runner(partial(compiled, *arrays), lambda outputs: outputs[0].block_until_ready())

    def eager(self, arguments: Any) -> Runner:
        tf32 = self.entry.precision == "tf32"
        torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = tf32
        torch.backends.cudnn.benchmark = True
        stream = torch.cuda.current_stream()
        return Runner(partial(self._twin, *arguments), lambda _: stream.synchronize())


def graphed(eager: Runner) -> Runner:
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, capture_error_mode="thread_local"):
        outputs = eager.enqueue()
    return Runner(lambda: graph.replay() or outputs, eager.wait)


def graphcc(library: Path, arguments: Any, like: list[Any]) -> tuple[Model, Runner]:
    model = Model(library)
    outputs = [tensor.new_full(tensor.shape, torch.nan) for tensor in like]
    call = model.bind(jax.tree.leaves(arguments), outputs)
    return model, Runner(lambda: call() or outputs, lambda _: model.synchronize())
