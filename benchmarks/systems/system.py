"""What graphcc and each peer provide: ways to run a workload."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from benchmarks.commands import Usage
from benchmarks.form import Array, Form
from benchmarks.workloads.workload import Workload


@dataclass(frozen=True)
class Task:
    workload: Workload
    primitives: set[str]  # The names of the JAX primitives in it.
    forms: list[Form]  # JAX's comes first.
    cores: list[int]  # The process is pinned to them.


@dataclass(frozen=True)
class Program:
    """A workload that has been compiled and bound to its inputs."""

    call: Callable[[], object]  # Returns when the outputs are finished, without copying them.
    outputs: Callable[[], list[Array]]  # Makes a call, and returns its results.
    compile_usage: Usage | None = None
    workspace_bytes: int | None = None


@dataclass(frozen=True)
class Candidate:
    form: Form
    settings: str
    build: Callable[[], Program]  # Raises BenchmarkError if the system cannot run the workload.
    version: object = None  # Whatever else decides its speed, for the cache's keys.
    serial: bool = False  # Whether it gains nothing from more threads.
