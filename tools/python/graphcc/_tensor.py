"""One input or output of a compiled model, and the arrays that may be passed for it."""

from __future__ import annotations

import dataclasses
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _abi
from ._errors import ModelError

Array = NDArray[Any]

# Each of these elements has a whole byte.
_NARROW = {"int4": ("int8", -8, 7), "uint4": ("uint8", 0, 15)}
# The kinds of dtype that a Python number may become.
_KINDS = {bool: "b", int: "iufc", float: "fc", complex: "c"}


@dataclasses.dataclass(frozen=True)
class Tensor:
    name: str
    type: str  # As NumPy or ml_dtypes spells it.
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    paired_with: int | None  # The position of the output or input that may share its buffer.

    def __str__(self) -> str:
        return f"{self.name}: {self.type}{list(self.shape)}"


def describe(tensor: _abi.Tensor) -> Tensor:
    name = tensor.name.decode(errors="replace")
    if not 1 <= tensor.type <= len(_abi.TYPE_NAMES):
        raise ModelError(f"the element type of '{name}' is newer than this package")
    element = _abi.TYPE_NAMES[tensor.type - 1]
    pair = tensor.paired_with if tensor.paired_with >= 0 else None
    return Tensor(name, element, _dtype(element), tuple(tensor.dimensions[: tensor.rank]), pair)


def _dtype(element: str) -> np.dtype[Any]:
    if element in _NARROW:
        return np.dtype(_NARROW[element][0])
    if not element.startswith(("bfloat16", "float8")):
        return np.dtype(element)
    try:
        import ml_dtypes

        dtype: np.dtype[Any] = np.dtype(getattr(ml_dtypes, element))
    except (ImportError, AttributeError):
        dtype = np.dtype("V2" if element == "bfloat16" else "V1")
    return dtype


def as_input(tensor: Tensor, value: Any) -> Array:
    """A view of the value, which must fit. Only a Python number is converted."""
    what = f"input '{tensor.name}'"
    if _kind(tensor) in _KINDS.get(type(value), ""):
        array = np.array(value, tensor.dtype)
        if tensor.dtype.kind in "iu" and int(array) != value:
            raise OverflowError(f"{what} must be {tensor.type}, which cannot hold {value}")
    elif hasattr(value, "__array__"):
        array = np.asarray(value)
    else:
        message = f"{what} must be an array of {tensor.type}, not {type(value).__name__}"
        is_tree = isinstance(value, (dict, tuple, list))
        raise TypeError(f"{message}; pass a pytree as its leaves" if is_tree else message)
    _check(tensor, array, what)
    if tensor.type in _NARROW:
        _, low, high = _NARROW[tensor.type]
        if ((array < low) | (array > high)).any():
            raise ValueError(f"{what} is {tensor.type}, so it must lie from {low} to {high}")
    return array


def _kind(tensor: Tensor) -> str:
    """NumPy takes most of ml_dtypes' floats for plain bytes."""
    is_named_float = tensor.dtype.name.startswith(("bfloat16", "float8"))
    return "f" if is_named_float else tensor.dtype.kind


def as_output(tensor: Tensor, value: Any) -> Array:
    what = f"output '{tensor.name}'"
    if not isinstance(value, np.ndarray):
        raise TypeError(f"{what} must be a NumPy array, not {type(value).__name__}")
    _check(tensor, value, what)
    if not value.flags.writeable:
        raise ValueError(f"{what} is read-only")
    return value


def _check(tensor: Tensor, array: Array, what: str) -> None:
    if array.dtype != tensor.dtype and not _is_opaque_form(array.dtype, tensor):
        raise TypeError(f"{what} must be {tensor.dtype}, not {array.dtype}")
    if array.shape != tensor.shape:
        raise ValueError(f"{what} must have the shape {tensor.shape}, not {array.shape}")
    if not (array.flags.c_contiguous and array.flags.aligned):
        raise ValueError(f"{what} must be contiguous, row-major and aligned, as its .copy() is")


def _is_opaque_form(dtype: np.dtype[Any], tensor: Tensor) -> bool:
    """`np.load` gives plain bytes for the types of ml_dtypes."""
    is_foreign = tensor.type.startswith(("bfloat16", "float8"))
    return is_foreign and dtype == np.dtype(f"V{tensor.dtype.itemsize}")
