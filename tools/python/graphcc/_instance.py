"""One instance of a model, as NAME_create makes it, with statuses turned into exceptions."""

from __future__ import annotations

import ctypes
import os
import threading
import weakref
from collections.abc import Callable

from . import _abi
from ._errors import ModelError
from ._library import Library


class Instance:
    """Owns the library. Calls take turns, and none starts after `close`."""

    def __init__(self, library: Library, options: _abi.Options) -> None:
        self._table = library.table
        self._handle = ctypes.c_void_p()
        self._lock = threading.Lock()
        self._release = weakref.finalize(self, _release, library, self._handle)
        # At exit, a daemon thread may still be in a call.
        self._release.atexit = False  # type: ignore[misc]
        if self._table.has("synchronize"):
            raise ModelError("the model is for a GPU, and NumPy's arrays are not: call it from C")
        if not self._table.has("create"):
            raise ModelError("the model has no instances: compile it without --runtime none")
        self._reset = self._table.reset if self._table.has("reset") else None
        if status := self._table.create(options, self._handle):
            message = self._table.status_message(status).decode()
            if options.weights_path:
                message += f" (weights={os.fsdecode(options.weights_path)!r})"
            raise ModelError(message, status)

    def call(self, function: Callable[..., int], *arguments: object) -> None:
        with self._lock:
            if not self._release.alive:
                raise ModelError("the model is closed")
            if status := function(self._handle, *arguments):
                message = self._table.error(self._handle) or self._table.status_message(status)
                raise ModelError(message.decode(errors="replace"), status)

    def reset(self) -> None:
        if self._reset is not None:
            self.call(self._reset)

    def close(self) -> None:
        with self._lock:
            self._release()


def _release(library: Library, handle: ctypes.c_void_p) -> None:
    if handle:
        library.table.destroy(handle)
    library.close()
