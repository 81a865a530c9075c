"""What ./configure.py and ./bazelw do."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from typing import NoReturn

from build_tools.configure import bazelrc, machine, options, probe
from build_tools.configure.environments import (
    BAZEL,
    COMPILER,
    CUDA,
    ROOT,
    Environment,
    cache_folder,
)
from build_tools.configure.errors import ConfigureError

_BAZELRC = ROOT / "configure.bazelrc"
_BUILD_GIGABYTES = 3.0  # One checkout's outputs, and their copies in the disk cache.


def _environments(chosen: options.Options) -> list[Environment]:
    return [COMPILER, BAZEL] if chosen.local_cuda_path else [COMPILER, BAZEL, CUDA]


def configure(arguments: list[str]) -> None:
    chosen = options.parse(arguments)
    machine.check_platform()
    max_jobs = machine.jobs_that_fit(machine.memory_bytes())
    to_install = sum(each.gigabytes for each in _environments(chosen) if not each.installed)
    machine.check_cache_folder(cache_folder(), to_install + _BUILD_GIGABYTES)
    COMPILER.install()
    probe.check_compiler(COMPILER.program("clang++"), chosen.compiler_options, cache_folder())
    for environment in _environments(chosen):
        environment.install()
    bazelrc.write(_BAZELRC, chosen, max_jobs)
    print(f"Wrote {_BAZELRC}. Build with ./bazelw or {BAZEL.program('bazel')}", file=sys.stderr)


def ensure_configured() -> None:
    """Configures a new checkout with the defaults, and an outdated one with its last flags."""
    arguments = bazelrc.saved_arguments(_BAZELRC)
    chosen = options.parse(arguments)
    installed = all(each.installed for each in _environments(chosen))
    if not (installed and bazelrc.names_current_toolchain(_BAZELRC, chosen)):
        configure(arguments)


def run_bazel(arguments: list[str]) -> NoReturn:
    ensure_configured()
    # bin/bazel splits arguments at spaces, so do its job here: Bazel's helper programs find their
    # libraries only if they are unpacked inside the prefix.
    bazel = BAZEL.program("bazel-real")
    root = [] if arguments == ["--version"] else [f"--output_user_root={BAZEL.prefix}/share/bazel"]
    os.execv(bazel, [str(bazel), *root, *arguments])


def run_script(function: Callable[[list[str]], int | None]) -> NoReturn:
    """Calls `function` with the command line, and exits without a traceback."""
    try:
        sys.exit(function(sys.argv[1:]))
    except ConfigureError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
