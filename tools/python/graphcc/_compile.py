"""`graphcc compile`, with its flags as keyword arguments."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Union

import numpy as np

from ._errors import CompileError, Error
from ._launcher import PROGRAM

FilePath = Union[str, "os.PathLike[str]"]
Files = Union[FilePath, Sequence[FilePath], Mapping[str, FilePath]]


def compile(
    model: Files | Callable[..., Any],
    output: FilePath,
    *,
    args: Sequence[Any] = (),
    kwargs: Mapping[str, Any] | None = None,
    **flags: object,
) -> Path:
    """Writes `output`, an object or a library, and its header. Returns the path of the first.

    `model` is a file; a list or a dictionary of files, which become entries; or a JAX function to
    trace with `args` and `kwargs`.
    Other keywords are the program's flags: `cpu="x86-64-v3"`, `dim={"batch": 8}`, `verify=True`.
    """
    with tempfile.TemporaryDirectory(prefix="graphcc-") as scratch:
        words = [f"--output={os.fspath(output)}"]
        for name, value in flags.items():
            words += _flag(name, value, scratch)
        if callable(model):
            from ._jax import export

            if not isinstance(args, (list, tuple)):
                raise TypeError("args must be a tuple of the function's arguments, such as (x,)")
            platform = "cuda" if flags.get("backend") == "cuda" else "cpu"
            file = Path(scratch, "function")
            file.write_bytes(export(model, args, kwargs or {}, platform, bool(flags.get("ops"))))
            model = file
        elif not _are_files(model):
            raise TypeError(
                "model must be a JAX function, a file, or a list or a dictionary of files, "
                f"not this {type(model).__name__}"
            )
        elif len(args) or kwargs:
            raise TypeError("args and kwargs are for a JAX function; a file takes shape= or dim=")
        _run([*words, *_models(model)])
    return Path(output)


def _are_files(model: object) -> bool:
    if isinstance(model, Mapping):
        model = list(model.values())
    files = model if isinstance(model, (list, tuple)) else [model]
    return all(isinstance(file, (str, os.PathLike)) for file in files)


def _models(files: Files) -> list[str]:
    if isinstance(files, Mapping):
        return [f"{name}={os.fspath(file)}" for name, file in files.items()]
    if isinstance(files, (str, os.PathLike)):
        files = [files]
    paths = [os.fspath(file) for file in files]
    return [f"./{path}" if path.startswith("-") else path for path in paths]


def _flag(name: str, value: object, scratch: str) -> Iterator[str]:
    flag = "--" + name.replace("_", "-")
    if value is None or value is False:
        return
    if value is True:
        yield flag
    elif isinstance(value, Mapping):
        for key, each in value.items():
            yield f"{flag}={key}={_text(name, each, scratch)}"
    elif isinstance(value, (list, tuple)) and name != "cpu":
        for each in value:
            yield f"{flag}={_text(name, each, scratch)}"
    else:
        yield f"{flag}={_text(name, value, scratch)}"


def _text(name: str, value: object, scratch: str) -> str:
    if isinstance(value, (str, os.PathLike)):
        return str(os.fspath(value))
    if name == "constant":
        with tempfile.NamedTemporaryFile(suffix=".npy", dir=scratch, delete=False) as file:
            np.save(file, np.asarray(value), allow_pickle=False)
        return file.name
    if isinstance(value, (list, tuple)):
        return ("x" if name == "shape" else ",").join(map(str, value))
    return str(value)


def _run(words: list[str]) -> None:
    # Only a wheel has the program inside the package.
    program = PROGRAM if os.path.exists(PROGRAM) else shutil.which("graphcc")
    if program is None:
        raise Error(f"the graphcc program is neither at {PROGRAM} nor on PATH")
    command = [program, "compile", *words]
    result = subprocess.run(command, capture_output=True, check=False)
    if result.returncode != 0:
        message = result.stderr.decode(errors="replace").strip()
        raise CompileError(message or f"graphcc ended with status {result.returncode}")
