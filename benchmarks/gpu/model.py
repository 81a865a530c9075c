"""A library that graphcc compiled for a GPU, called through its C interface."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from ctypes import POINTER, c_char_p, c_void_p
from pathlib import Path
from typing import Any

from tools.python.graphcc._abi import ModelTable, Tensor


class DeviceError(Exception):
    """After one, the process's CUDA context may be of no more use."""


class Model:
    """An instance, on the default stream."""

    def __init__(self, library: Path) -> None:
        self._symbols = symbols = ctypes.CDLL(str(library))
        symbols.model_model.restype = POINTER(ModelTable)
        symbols.model_error.restype = symbols.model_status_message.restype = c_char_p
        signature = symbols.model_model()[0].entries[0][0].signature[0]
        self._inputs = [signature.inputs[i][0] for i in range(signature.input_count)]
        self._outputs = [signature.outputs[i][0] for i in range(signature.output_count)]
        self._handle = c_void_p()
        if status := symbols.model_create(None, ctypes.byref(self._handle)):
            raise DeviceError(f"model_create: {symbols.model_status_message(status).decode()}")

    @property
    def input_names(self) -> list[str]:
        return [tensor.name.decode() for tensor in self._inputs]

    def bind(self, inputs: Sequence[Any], outputs: Sequence[Any]) -> Callable[[], object]:
        """A function that enqueues one call. Buffers have `nbytes` and `data_ptr()`."""
        invoke, handle = self._symbols.model_invoke, self._handle
        reads, writes = _pointers(inputs, self._inputs), _pointers(outputs, self._outputs)

        def call() -> None:
            if invoke(handle, reads, writes):
                raise self._error()

        return call

    def synchronize(self) -> None:
        if self._symbols.model_synchronize(self._handle):
            raise self._error()

    def reset(self) -> None:
        if hasattr(self._symbols, "model_reset") and self._symbols.model_reset(self._handle):
            raise self._error()

    def close(self) -> None:
        self._symbols.model_destroy(self._handle)

    def _error(self) -> DeviceError:
        return DeviceError(self._symbols.model_error(self._handle).decode())


def _pointers(buffers: Sequence[Any], tensors: list[Tensor]) -> ctypes.Array[c_void_p]:
    given, wanted = [buffer.nbytes for buffer in buffers], [tensor.bytes for tensor in tensors]
    if given != wanted:
        raise ValueError(f"the model takes buffers of {wanted} bytes, not {given}")
    return (c_void_p * len(buffers))(*(buffer.data_ptr() for buffer in buffers))
