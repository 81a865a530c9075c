"""Checks and times one workload on every system. It needs a process of its own, to pin."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import jax
import numpy as np

from benchmarks import cache, limits, onnx_form, timing, work
from benchmarks.commands import BenchmarkError
from benchmarks.form import TOLERANCE, Form
from benchmarks.jax_form import jax_form
from benchmarks.results import GRAPHCC, Entry, Row
from benchmarks.systems import graphcc, iree, onnx_runtime, xla
from benchmarks.systems.system import Candidate, Program, Task
from benchmarks.workloads import catalog
from benchmarks.workloads.workload import Workload

_PEERS: dict[str, Callable[[Task], list[Candidate]]] = {
    "XLA": xla.candidates,
    "ONNX Runtime": onnx_runtime.candidates,
    "IREE": iree.candidates,
}
_VERSIONS = Path(__file__).with_name("requirements.txt").read_text()

# With more threads, a runner-up that was this close on one thread may scale better.
_RUNNER_UP_MARGIN = 1.5


@dataclass(frozen=True)
class Request:
    name: str
    cores: list[int]
    peers: list[str]
    graphcc: Path | None
    rounds: int
    keep: Path | None


def prepare(request: Request) -> None:
    """Fills the cache with the models, and the trials of the peers' settings. Takes one core."""
    task, _ = _start(request)
    for peer in request.peers:
        _shortlist(peer, task)


def measure(request: Request) -> Row:
    task, flops = _start(request)
    entries: list[Entry] = []
    timed: list[tuple[Entry, Program]] = []
    for system, candidate in _entrants(request, task):
        entry = Entry(system=system, form=candidate.form.frontend, settings=candidate.settings)
        entries.append(entry)
        try:
            timed.append((entry, _build_and_check(candidate)))
        except BenchmarkError as error:
            entry["failure"] = str(error)

    times = timing.median_seconds([program.call for _, program in timed], request.rounds)
    for (entry, program), seconds in zip(timed, times, strict=True):
        entry["seconds"] = seconds
        entry["compile"] = program.compile_usage
        entry["workspace_bytes"] = program.workspace_bytes

    arrays = [*task.workload.inputs, *task.forms[0].expected]
    size = task.workload.weight_bytes + sum(array.nbytes for array in arrays)
    peak = limits.peak_flops(task.cores) / (2 if task.workload.is_f64 else 1)
    return Row(
        workload=request.name,
        group=catalog.GROUP_OF[request.name],
        threads=len(task.cores),
        flops=flops,
        bytes=size,
        arithmetic_seconds=flops / peak,
        memory_seconds=size / limits.bandwidth(task.cores, size),
        entries=entries,
    )


def _start(request: Request) -> tuple[Task, int]:
    # Libraries have started threads while they were imported.
    for thread in os.listdir("/proc/self/task"):
        os.sched_setaffinity(int(thread), request.cores)
    xla.configure()
    workload = catalog.make(request.name)
    jax.config.update("jax_enable_x64", workload.is_f64)
    forms = _forms(request.name, workload)
    if request.keep:
        _keep(forms, request.keep / request.name)
    flops = work.flops_by_primitive(workload)
    return Task(workload, set(flops), forms, request.cores), sum(flops.values())


def _forms(name: str, workload: Workload) -> list[Form]:
    forms = [jax_form(name, workload)]
    if catalog.GROUP_OF[name] == "networks":
        if name in catalog.PLAIN_PRODUCTS:
            folder = onnx_form.built(name, workload.weights, workload.inputs)
        else:
            folder = onnx_form.exported(name)
        forms.append(onnx_form.with_fixed_shapes(onnx_form.onnx_form(folder)))
    return forms


def _keep(forms: list[Form], root: Path) -> None:
    for form, folder in zip(forms, [root, root / "onnx"], strict=False):
        folder.mkdir(parents=True, exist_ok=True)
        for file in form.folder.glob("model.*"):
            shutil.copy(file, folder)
        np.savez(folder / "inputs.npz", *form.inputs.values())
        np.savez(folder / "expected.npz", *form.expected)


def _entrants(request: Request, task: Task) -> Iterator[tuple[str, Candidate]]:
    if request.graphcc:
        yield from ((GRAPHCC, each) for each in graphcc.candidates(task, request.graphcc))
    for peer in request.peers:
        yield from ((peer, each) for each in _shortlist(peer, task))


def _build_and_check(candidate: Candidate) -> Program:
    program = candidate.build()
    error = candidate.form.relative_error(program.outputs())
    if not error <= TOLERANCE:
        raise BenchmarkError(f"wrong result: off by {error:.2g} of an output's largest element")
    return program


def _trial_seconds(peer: str, candidate: Candidate) -> float:
    def try_out(_: Path) -> float:
        try:
            return timing.least_cpu_seconds(_build_and_check(candidate).call)
        except BenchmarkError:
            return float("inf")

    key = cache.digest(_VERSIONS, peer, candidate.settings, candidate.version)
    return float(cache.remembered(candidate.form.folder / f"trial-{key}", try_out))


def _shortlist(peer: str, task: Task) -> list[Candidate]:
    """The peer's fastest candidate on one thread, or one that fails if they all do."""
    trials = [(_trial_seconds(peer, each), each) for each in _PEERS[peer](task)]
    trials.sort(key=lambda trial: trial[0])
    best = [candidate for _, candidate in trials[:1]]
    runners_up = [
        candidate
        for seconds, candidate in trials[1:]
        if seconds < _RUNNER_UP_MARGIN * trials[0][0] and not candidate.serial
    ]
    return best + runners_up[:1] if len(task.cores) > 1 else best
