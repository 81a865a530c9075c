"""configure.py's flags, spelled as XLA spells them."""

from __future__ import annotations

import argparse
import difflib
import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from build_tools.configure.errors import ConfigureError

_FLAGS = {
    "--backend": "CPU (the default), or CUDA to allow the CUDA flags; both backends are built",
    "--compiler_options": "extra flags for Clang, such as -O2,-g",
    "--cuda_compute_capabilities": "GPU generations that the tests assemble for, such as sm_80,9.0",
    "--local_cuda_path": "a CUDA toolkit, whose bin/ptxas the tests use in place of the pinned one",
}


@dataclass(frozen=True)
class Options:
    backend: str
    compiler_options: list[str]
    cuda_compute_capabilities: list[str]
    local_cuda_path: Path | None

    def arguments(self) -> list[str]:
        """Flags that parse to these options from any working directory."""
        values = {
            "--backend": self.backend,
            "--compiler_options": shlex.join(self.compiler_options),
            "--cuda_compute_capabilities": ",".join(self.cuda_compute_capabilities),
            "--local_cuda_path": self.local_cuda_path,
        }
        return [f"{flag}={value}" for flag, value in values.items() if value]


def parse(arguments: list[str]) -> Options:
    parser = argparse.ArgumentParser(
        prog="configure.py",
        description="Installs the pinned toolchain, checks it, and writes configure.bazelrc.",
        allow_abbrev=False,
    )
    for flag, description in _FLAGS.items():
        parser.add_argument(flag, default="", help=description)
    flags, unknown = parser.parse_known_args(_attach_values(arguments))
    if unknown:
        raise _unknown_flag(unknown[0])

    backend = flags.backend.upper() or "CPU"
    if backend not in ("CPU", "CUDA"):
        raise ConfigureError(f"unknown backend '{flags.backend}'", "use --backend=CPU or CUDA")
    if backend != "CUDA" and (flags.cuda_compute_capabilities or flags.local_cuda_path):
        raise ConfigureError("a CUDA flag was given with the CPU backend", "add --backend=CUDA")
    capabilities = flags.cuda_compute_capabilities.replace(",", " ").split()
    return Options(
        backend=backend,
        compiler_options=_split_compiler_options(flags.compiler_options),
        cuda_compute_capabilities=[_capability(text) for text in capabilities],
        local_cuda_path=_cuda_path(flags.local_cuda_path) if flags.local_cuda_path else None,
    )


def _attach_values(arguments: list[str]) -> list[str]:
    """Joins `--compiler_options -O2`, whose value argparse would take for a flag."""
    attached: list[str] = []
    for argument in arguments:
        if attached[-1:] == ["--compiler_options"]:
            attached[-1] += f"={argument}"
        else:
            attached.append(argument)
    return attached


def _unknown_flag(argument: str) -> ConfigureError:
    flag = argument.partition("=")[0]
    similar = difflib.get_close_matches(flag, _FLAGS, n=1)
    cure = f"did you mean {similar[0]}?" if similar else f"the flags are {', '.join(_FLAGS)}"
    return ConfigureError(f"unknown flag '{flag}'", cure)


def _split_compiler_options(text: str) -> list[str]:
    """Splits at spaces and commas, but keeps -fsanitize=a,b and -Wl,-z,now whole."""
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise ConfigureError(f"--compiler_options: {error}", "balance the quotes") from error
    options: list[str] = []
    for word in words:
        passed_through = re.search(r"(?:^|,)(-W[alp],.*)", word)
        plain = word[: passed_through.start()] if passed_through else word
        options += filter(None, re.split(r",(?=-|$)", plain))
        options += passed_through.groups() if passed_through else ()
    return options


def _capability(text: str) -> str:
    match = re.fullmatch(r"(?:sm_|compute_)?(\d{1,2})\.?(\d[af]?)", text)
    if not match:
        raise ConfigureError(f"'{text}' is not a compute capability", "write it as sm_80 or 8.0")
    if int(match[1]) < 8:
        raise ConfigureError(f"compute capability '{text}' is too old", "graphcc needs sm_80")
    return f"sm_{match[1]}{match[2]}"


def _cuda_path(text: str) -> Path:
    path = Path(text).expanduser().absolute()
    if not os.access(path / "bin" / "ptxas", os.X_OK):
        raise ConfigureError(
            f"{path} is not a CUDA toolkit: it has no bin/ptxas",
            "point --local_cuda_path at the toolkit's root, such as /usr/local/cuda",
        )
    return path
