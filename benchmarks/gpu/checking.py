"""A worker that runs cases and compares their results. It needs only NumPy and the CUDA driver."""

from __future__ import annotations

import contextlib
import ctypes
import json
import sys
from collections.abc import Iterator
from ctypes import byref, c_size_t, c_uint64, c_void_p
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.form import Array, read_arrays
from benchmarks.gpu import bundle, workers
from benchmarks.gpu.model import DeviceError, Model

_CALLS = 2  # The second replays the first one's CUDA graphs, on other buffers.


@dataclass(frozen=True)
class _Buffer:
    address: c_uint64
    nbytes: int

    def data_ptr(self) -> int:
        return self.address.value


class _Device:
    def __init__(self) -> None:
        self._driver = ctypes.CDLL("libcuda.so.1")
        device, context = ctypes.c_int(), c_void_p()
        self._call("cuInit", 0)
        self._call("cuDeviceGet", byref(device), 0)
        self._call("cuDevicePrimaryCtxRetain", byref(context), device)
        self._call("cuCtxPushCurrent_v2", context)

    @contextlib.contextmanager
    def holding(self, array: Array) -> Iterator[_Buffer]:
        """Each array has an allocation of its exact size, so that a sanitizer sees its ends."""
        address, size = c_uint64(), c_size_t(array.nbytes)
        if array.size:
            contents = array.astype(array.dtype.newbyteorder("=")).tobytes()
            self._call("cuMemAlloc_v2", byref(address), size)
            self._call("cuMemcpyHtoDAsync_v2", address, contents, size, None)
            self._call("cuStreamSynchronize", None)
        yield _Buffer(address, array.nbytes)
        if array.size:
            self._call("cuMemFree_v2", address)

    def read(self, buffer: _Buffer, like: Array) -> Array:
        array = np.empty(like.shape, like.dtype)
        if array.size:
            place, size = c_void_p(array.ctypes.data), c_size_t(array.nbytes)
            self._call("cuMemcpyDtoHAsync_v2", place, buffer.address, size, None)
            self._call("cuStreamSynchronize", None)
        return array

    def _call(self, name: str, *arguments: object) -> None:
        if result := getattr(self._driver, name)(*arguments):
            raise DeviceError(f"{name} returned {result}")


def _poison(like: Array) -> Array:
    """Floats are NaN, to expose missed stores."""
    return np.full(like.nbytes, 0xFF, np.uint8)


def _components(array: Array) -> Array:
    """An inexact array in double precision. NumPy knows bf16 only as two opaque bytes."""
    if array.dtype == np.dtype("V2"):
        array = (array.view(np.uint16).astype(np.uint32) << 16).view(np.float32)
    return array.astype(np.result_type(array, np.float64))


def _mismatch(actual: Array, expected: Array, rtol: float, atol: float) -> str | None:
    actual, expected = actual.ravel(), expected.ravel()
    if expected.dtype.kind in "fc" or expected.dtype == np.dtype("V2"):
        with np.errstate(all="ignore"):
            actual, expected = _components(actual), _components(expected)
            agree = np.isclose(actual, expected, rtol, atol, equal_nan=True)
        if not (rtol or atol or np.iscomplexobj(expected)):
            agree &= np.isnan(expected) | (np.signbit(actual) == np.signbit(expected))
    else:
        agree = actual == expected
    if agree.all():
        return None
    i = agree.argmin()
    return f"element {i} is {actual[i]}, not {expected[i]}; {(~agree).sum()} of {agree.size} differ"


def _check(device: _Device, case: Path) -> str | None:
    limits = json.loads((case / "case.json").read_text())
    given, expected = read_arrays(case / "inputs.npz"), read_arrays(case / "expected.npz")
    with contextlib.ExitStack() as stack:
        model = stack.enter_context(contextlib.closing(Model(case / bundle.LIBRARY)))
        keys = [name if name in given else f"arr_{i}" for i, name in enumerate(model.input_names)]
        for call in range(1, _CALLS + 1):
            inputs = [stack.enter_context(device.holding(given[key])) for key in keys]
            outputs = [stack.enter_context(device.holding(_poison(a))) for a in expected.values()]
            model.bind(inputs, outputs)()
            model.synchronize()
            model.reset()
            for buffer, (name, array) in zip(outputs, expected.items(), strict=True):
                actual = device.read(buffer, array)
                if mismatch := _mismatch(actual, array, limits["rtol"], limits["atol"]):
                    return f"call {call}, output {name}: {mismatch}"
    return None


def main() -> None:
    folder, *names = sys.argv[1:]
    device = _Device()
    workers.serve(names, lambda name: {"failure": _check(device, Path(folder, name))})


if __name__ == "__main__":
    main()
