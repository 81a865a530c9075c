"""Exports a JAX function in an encoding that keeps every leaf of its arguments."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import jax
import jax.export


def export(
    function: Callable[..., Any],
    args: Sequence[Any],
    kwargs: Mapping[str, Any],
    platform: str,
    has_custom_ops: bool,
) -> bytes:
    is_jitted = isinstance(function, jax.stages.Wrapped)
    jitted: Any = function if is_jitted else jax.jit(function, keep_unused=True)
    # JAX exports only the custom calls that it knows. graphcc checks the others itself.
    targets = _call_targets(jitted.trace(*args, **kwargs), platform) if has_custom_ops else []
    allowed = [jax.export.DisabledSafetyCheck.custom_call(target) for target in targets]
    exporter = jax.export.export(jitted, platforms=[platform], disabled_checks=allowed)
    exported = exporter(*args, **kwargs)
    if len(exported.module_kept_var_idx) == len(exported.in_avals):
        return bytes(exported.mlir_module_serialized)
    return _serialize(exported)


def _call_targets(traced: Any, platform: str) -> list[str]:
    text = traced.lower(lowering_platforms=(platform,)).as_text()
    return sorted(set(re.findall(r'custom_call @"?([^"(]+)', text)))


def _serialize(exported: Any) -> bytes:
    """Only this encoding lists the arguments that `jax.jit` dropped as unused."""
    # JAX refuses to write most classes of pytree, and only the leaves matter.
    flat = dataclasses.replace(
        exported,
        in_tree=jax.tree.structure(((0,) * len(exported.in_avals), {})),
        out_tree=jax.tree.structure((0,) * len(exported.out_avals)),
    )
    try:
        return bytes(flat.serialize())
    except ImportError as error:
        raise ImportError(
            "the function has unused arguments: pass keep_unused=True to jax.jit, "
            "or install flatbuffers"
        ) from error
