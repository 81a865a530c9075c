"""A compiled model and its entries, called with NumPy arrays."""

from __future__ import annotations

import ctypes
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _abi
from ._instance import Instance
from ._library import Library
from ._tensor import Array, Tensor, as_input, as_output, describe

if TYPE_CHECKING:
    from ._compile import FilePath

_MAX_THREADS = 2**31 - 1


def load(
    path: FilePath,
    *,
    threads: int = 1,
    kernels: FilePath | Sequence[FilePath] = (),
    weights: FilePath | None = None,
    skip_checksum: bool = False,
    name: str | None = None,
) -> Model:
    """Makes a new instance of the model in a shared library.

    `threads` is -1 for one on each core. `kernels` are the libraries of its custom ops.
    `weights` is the file that `--weights` wrote, if that is not beside the library. `name` chooses
    among several models that were linked into one library.
    """
    if not -1 <= threads <= _MAX_THREADS:
        raise ValueError(f"threads must be a count, or -1 for one on each core, not {threads}")
    kernels = [kernels] if isinstance(kernels, (str, os.PathLike)) else kernels
    library = Library(Path(path), name, [Path(each) for each in kernels])
    if weights is None and library.table.has("weights_file"):
        weights = Path(path).with_name(os.fsdecode(library.table.weights_file))
    options = _abi.Options(ctypes.sizeof(_abi.Options), threads)
    if weights is not None:
        options.weights_path = os.fsencode(weights)
        options.weights_flags = _abi.SKIP_CHECKSUM if skip_checksum else 0
    return Model(library.table, Instance(library, options))


class Model:
    """What `load` returns. Its entries share the weights, the threads and the state."""

    def __init__(self, table: _abi.ModelTable, instance: Instance) -> None:
        self._instance = instance
        self.name: str = table.name.decode()
        entries = [Entry(each.contents, instance) for each in table.entries[: table.entry_count]]
        self.entries: Mapping[str, Entry] = {entry.name: entry for entry in entries}

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        """Calls the only entry, or else the only one that the arguments fit."""
        if len(self.entries) == 1:
            [entry] = self.entries.values()
            return entry(*args, **kwargs)
        fitting = [entry for entry in self.entries.values() if entry._fits(args, kwargs)]
        if len(fitting) != 1:
            listing = "".join(f"\n  {entry}" for entry in fitting or self.entries.values())
            problem = "several, so call one of .entries" if fitting else "none"
            raise TypeError(f"of the entries of {self.name}, the arguments fit {problem}:{listing}")
        return fitting[0](*args, **kwargs)

    def reset(self) -> None:
        """Puts any state back to its initial value."""
        self._instance.reset()

    def close(self) -> None:
        """Ends the threads and unloads the library, without waiting for garbage collection."""
        self._instance.close()

    def __enter__(self) -> Model:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<graphcc.Model {self.name}: {'; '.join(map(repr, self.entries.values()))}>"


class Entry:
    """One function of a model."""

    def __init__(self, entry: _abi.Entry, instance: Instance) -> None:
        signature = entry.signature.contents
        self.name: str = entry.name.decode()
        self.inputs = tuple(describe(t.contents) for t in signature.inputs[: signature.input_count])
        self.outputs = tuple(
            describe(t.contents) for t in signature.outputs[: signature.output_count]
        )
        self._positions = _positions(self.inputs)
        self._invoke = entry.invoke
        self._instance = instance

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        """Returns a new array, or a tuple of them unless there is exactly one output."""
        inputs = self._bind(args, kwargs)
        outputs = tuple(np.empty(tensor.shape, tensor.dtype) for tensor in self.outputs)
        self._instance.call(self._invoke, _pointers(inputs), _pointers(outputs))
        return outputs[0] if len(outputs) == 1 else outputs

    def invoke(self, inputs: Sequence[Any], outputs: Sequence[Array]) -> None:
        """Writes into the caller's arrays. An output may be the input that it is paired with."""
        if len(outputs) != len(self.outputs):
            raise TypeError(f"{self} has {len(self.outputs)} outputs, not {len(outputs)}")
        sources = self._bind(inputs, {})
        results = [as_output(tensor, array) for tensor, array in zip(self.outputs, outputs)]
        self._check_overlaps(sources, results)
        self._instance.call(self._invoke, _pointers(sources), _pointers(results))

    def __repr__(self) -> str:
        inputs, outputs = (", ".join(map(str, side)) for side in (self.inputs, self.outputs))
        return f"{self.name}({inputs}) -> ({outputs})"

    def _bind(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> list[Array]:
        if len(args) > len(self.inputs):
            raise TypeError(f"{self} has {len(self.inputs)} inputs, not {len(args)}")
        values = dict(enumerate(args))
        for name, value in kwargs.items():
            if name not in self._positions:
                raise TypeError(f"{self} has no input '{name}'")
            if self._positions[name] in values:
                raise TypeError(f"input '{name}' is given twice")
            values[self._positions[name]] = value
        arrays = {i: as_input(self.inputs[i], value) for i, value in values.items()}
        if missing := [f"'{t.name}'" for i, t in enumerate(self.inputs) if i not in values]:
            raise TypeError(f"{self} needs a value for {', '.join(missing)}")
        return [arrays[i] for i in range(len(self.inputs))]

    def _fits(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> bool:
        try:
            self._bind(args, kwargs)
        except (TypeError, ValueError, OverflowError):
            return False
        return True

    def _check_overlaps(self, inputs: Sequence[Array], outputs: Sequence[Array]) -> None:
        tensors, arrays = self.inputs + self.outputs, [*inputs, *outputs]
        starts = [array.ctypes.data for array in arrays]
        unfinished: list[int] = []  # The arrays that reach the address at hand.
        for k in sorted(range(len(arrays)), key=starts.__getitem__):
            if arrays[k].size == 0:
                continue
            unfinished = [j for j in unfinished if starts[j] + arrays[j].nbytes > starts[k]]
            for j, i in (sorted((other, k)) for other in unfinished):
                if i >= len(inputs) and (j != tensors[i].paired_with or starts[i] != starts[j]):
                    raise ValueError(f"output '{tensors[i].name}' overlaps '{tensors[j].name}'")
            unfinished.append(k)


def _positions(inputs: Sequence[Tensor]) -> dict[str, int]:
    """By name, and by a keyword such as params_w for params['w'] where that is unambiguous."""
    keywords = ["_".join(re.findall(r"\w+", tensor.name)) for tensor in inputs]
    counts = Counter(keywords)
    unique = {word: i for i, word in enumerate(keywords) if counts[word] == 1}
    return unique | {tensor.name: i for i, tensor in enumerate(inputs)}


def _pointers(arrays: Sequence[Array]) -> ctypes.Array[ctypes.c_void_p]:
    return (ctypes.c_void_p * len(arrays))(*(array.ctypes.data for array in arrays))
