"""XLA:CPU, through JAX, as a peer."""

from __future__ import annotations

import itertools
import os
from functools import partial

import jax
import numpy as np

from benchmarks.systems.system import Candidate, Program, Task
from benchmarks.workloads.workload import Workload

# What XLA hands to its kernel library changes its speed severalfold, and its default can lose.
_YNNPACK_FOR = {
    "default flags": None,
    "no YNNPACK": [],
    "YNNPACK for dots": ["INDIVIDUAL_DOT"],
    "YNNPACK for dots and convolutions": ["INDIVIDUAL_DOT", "INDIVIDUAL_CONVOLUTION"],
}
_PRIMITIVE_OF = {"INDIVIDUAL_DOT": "dot_general", "INDIVIDUAL_CONVOLUTION": "conv_general_dilated"}

# XLA compiles a loop into one kernel if an iteration touches fewer bytes than this.
_DEFAULT_LOOP_BYTES = 1024
_WHOLE_LOOP_BYTES = 1 << 30


def configure() -> None:
    """Call before any computation, once the process is pinned: that sizes XLA's thread pool."""
    jax.config.update("jax_platforms", "cpu")
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    _set_loop_threshold(_DEFAULT_LOOP_BYTES)


def _set_loop_threshold(size: int) -> None:
    """No compiler option reaches it. With xla_flags_reset, each compile reads the flags anew."""
    option = f"xla_cpu_small_while_loop_byte_threshold={size}"
    os.environ["XLA_FLAGS"] = f"--xla_flags_reset=true --xla_backend_extra_options={option}"


def candidates(task: Task) -> list[Candidate]:
    libraries = [
        name
        for name, kinds in _YNNPACK_FOR.items()
        if all(_PRIMITIVE_OF[kind] in task.primitives for kind in kinds or [])
    ]
    loops = [False, True] if "scan" in task.primitives else [False]
    constants = [False, True] if task.workload.weights else [False]
    return [
        Candidate(
            task.forms[0],
            library + ", whole loops" * whole_loops + ", constant weights" * constant_weights,
            partial(_build, task.workload, _YNNPACK_FOR[library], whole_loops, constant_weights),
            serial=whole_loops,
        )
        for library, whole_loops, constant_weights in itertools.product(libraries, loops, constants)
    ]


def _build(
    workload: Workload, ynnpack_for: list[str] | None, whole_loops: bool, constant_weights: bool
) -> Program:
    jax.clear_caches()  # Their keys leave out the loop threshold.
    if constant_weights:
        arguments = jax.device_put(workload.inputs)
        lowered = workload.with_constant_weights().lower(*arguments)
    else:
        arguments = jax.device_put([workload.weights, *workload.inputs])
        lowered = jax.jit(workload.function).lower(*arguments)
    options = {}
    if ynnpack_for is not None:
        kinds = ",".join(f"LIBRARY_FUSION_TYPE_{kind}" for kind in ynnpack_for)
        options["xla_cpu_experimental_ynn_fusion_type"] = kinds
    _set_loop_threshold(_WHOLE_LOOP_BYTES if whole_loops else _DEFAULT_LOOP_BYTES)
    compiled = lowered.compile(options)
    return Program(
        call=lambda: jax.tree.leaves(compiled(*arguments))[0].block_until_ready(),
        outputs=lambda: [np.asarray(leaf) for leaf in jax.tree.leaves(compiled(*arguments))],
        workspace_bytes=compiled.memory_analysis().temp_size_in_bytes,
    )
