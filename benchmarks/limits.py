"""Measures what the cores can do at best, with the loops of limits.c."""

from __future__ import annotations

import ctypes
import os
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks import cache
from build_tools.configure.environments import COMPILER

_SOURCE = Path(__file__).with_suffix(".c")
_ATTEMPTS = 5
_MULTIPLY_ADD_ROUNDS = 1 << 23
_BYTES_PER_ATTEMPT = 1 << 29


def peak_flops(cores: list[int]) -> float:
    """Of f32 multiply-adds, per second."""
    multiply_add = _library().MultiplyAdd
    multiply_add.restype = ctypes.c_double
    return _best_rate(cores, lambda _: multiply_add(ctypes.c_size_t(_MULTIPLY_ADD_ROUNDS)))


def bandwidth(cores: list[int], size: int) -> float:
    """Bytes per second, reading `size` bytes over and over, from whichever cache holds them."""
    read = _library().Read
    read.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t]
    read.restype = ctypes.c_double
    shares = [np.ones(size // len(cores) // 4 + 1024, np.float32) for _ in cores]
    passes = _BYTES_PER_ATTEMPT // shares[0].nbytes + 1
    return _best_rate(cores, lambda i: read(shares[i].ctypes.data, shares[i].nbytes, passes))


def _best_rate(cores: list[int], work: Callable[[int], float]) -> float:
    def work_on_core(index: int) -> float:
        os.sched_setaffinity(0, {cores[index]})
        return work(index)

    def attempt(pool: ThreadPoolExecutor) -> float:
        start = time.perf_counter()
        return sum(pool.map(work_on_core, range(len(cores)))) / (time.perf_counter() - start)

    with ThreadPoolExecutor(len(cores)) as pool:
        return max(attempt(pool) for _ in range(_ATTEMPTS))


def _library() -> ctypes.CDLL:
    def compile_into(folder: Path) -> None:
        flags = ["-O2", "-march=native", "-shared", "-fPIC", "-nostdlib", "-fuse-ld=lld"]
        clang = COMPILER.program("clang")
        subprocess.run([clang, *flags, _SOURCE, "-o", folder / "limits.so"], check=True)

    folder = cache.FOLDER / f"limits-{cache.digest(_SOURCE.read_text())}"
    return ctypes.CDLL(str(cache.made_once(folder, compile_into) / "limits.so"))
