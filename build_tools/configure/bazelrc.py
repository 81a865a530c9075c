"""configure.bazelrc: what Bazel must know about this machine."""

from __future__ import annotations

import os
import shlex
from pathlib import Path

from build_tools.configure.environments import BAZEL, COMPILER, CUDA, cache_folder
from build_tools.configure.options import Options

_HEADING = "# Written by: ./configure.py"
_DEFAULT_CAPABILITIES = ["sm_80", "sm_90"]


def _toolchain_lines(options: Options) -> list[str]:
    toolkit = shlex.quote(str(options.local_cuda_path or CUDA.prefix))
    capabilities = ",".join(options.cuda_compute_capabilities or _DEFAULT_CAPABILITIES)
    return [
        f"startup --server_javabase={BAZEL.prefix}/lib/jvm",
        f"common --repo_env=GRAPHCC_TOOLCHAIN={COMPILER.prefix}",
        f"common --repo_env=GRAPHCC_CUDA_TOOLKIT={toolkit}",
        f"common --repo_env=GRAPHCC_CUDA_ARCHITECTURES={capabilities}",
    ]


def write(path: Path, options: Options, max_jobs: int) -> None:
    flags = [f"--disk_cache={cache_folder() / 'disk_cache'}"]
    if max_jobs < len(os.sched_getaffinity(0)):
        flags.append(f"--jobs={max_jobs}")
    if options.compiler_options:
        # Each goes to both steps, since some, like the sanitizers, are needed by both.
        for option in [*options.compiler_options, "-Wno-unused-command-line-argument"]:
            flags += [f"--copt={option}", f"--linkopt={option}"]
    lines = [
        f"{_HEADING} {shlex.join(options.arguments())}",
        *_toolchain_lines(options),
        *(f"build {shlex.quote(flag)}" for flag in flags),
    ]
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    draft.write_text("\n".join(lines) + "\n")
    draft.replace(path)


def names_current_toolchain(path: Path, options: Options) -> bool:
    return set(_toolchain_lines(options)) <= set(_lines(path))


def saved_arguments(path: Path) -> list[str]:
    """The flags of the last configuration, if there was one."""
    headings = [line for line in _lines(path) if line.startswith(_HEADING)]
    return shlex.split(headings[0].removeprefix(_HEADING)) if headings else []


def _lines(path: Path) -> list[str]:
    return path.read_text().splitlines() if path.exists() else []
