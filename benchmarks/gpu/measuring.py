"""A worker that checks and times workloads at their full size, in every system."""

from __future__ import annotations

import contextlib
import json
import os
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import jax
import numpy as np
import torch

from benchmarks import timing
from benchmarks.gpu import bundle, systems, workers
from benchmarks.gpu.results import EAGER, GRAPHED, PROFILE_SUFFIX, XLA, Row, Timing
from benchmarks.gpu.systems import Problem, Runner

_ROUNDS = 3
_BURST_SECONDS = 0.02  # Of calls back to back.
_PROFILED_SECONDS = 0.002


def _error(outputs: Any, expected: list[Any]) -> float:
    """The worst output's largest difference over its largest value. A NaN stays a NaN."""
    errors = [
        float((torch.from_dlpack(actual).double() - wanted).abs().max() / wanted.abs().max())
        for actual, wanted in zip(jax.tree.leaves(outputs), expected, strict=True)
    ]
    return float(np.max(errors))


def _calls_in(seconds: float, runner: Runner) -> int:
    start = time.perf_counter()
    runner.run()
    return int(seconds / (time.perf_counter() - start)) + 1


def _seconds(runners: list[Runner], back_to_back: bool) -> list[float]:
    counts = [_calls_in(_BURST_SECONDS, runner) if back_to_back else 1 for runner in runners]
    bursts = [partial(runner.run, count) for runner, count in zip(runners, counts, strict=True)]
    medians = timing.median_seconds(bursts, _ROUNDS)
    return [median / count for median, count in zip(medians, counts, strict=True)]


def _kernel_seconds(runner: Runner) -> dict[str, float]:
    """PyTorch's profiler sees every kernel of the process, whoever launches it."""
    calls = _calls_in(_PROFILED_SECONDS, runner)
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        runner.run(calls)
    nanoseconds: Counter[str] = Counter()
    for event in profile.profiler.kineto_results.events():
        if event.device_type() == torch.autograd.DeviceType.CUDA:
            nanoseconds[event.name()[:80]] += event.duration_ns()
    return {name: total / calls / 1e9 for name, total in nanoseconds.items()}


def _measure(problem: Problem, libraries: dict[str, Path], compiled: Any, profile: bool) -> Row:
    arguments = problem.upload()
    eager = problem.eager(arguments)
    expected = jax.tree.leaves(eager.run())
    runners: dict[str, Runner] = {}
    with contextlib.ExitStack() as stack:
        for system, library in libraries.items():
            model, runners[system] = systems.graphcc(library, arguments, expected)
            stack.callback(model.close)
        if compiled:
            runners[XLA] = problem.xla(compiled, arguments)
        runners[EAGER] = eager
        timings: dict[str, Timing] = {}
        try:
            runners[GRAPHED] = systems.graphed(eager)
        except RuntimeError as error:
            timings[GRAPHED] = Timing(failure=str(error).splitlines()[0])

        for system, runner in list(runners.items()):
            timings[system] = Timing(error=(off := _error(runner.run(), expected)))
            if not off <= problem.entry.tolerance:
                timings[system]["failure"] = f"off by {off:.2g} of the largest value"
                del runners[system]
        if profile:
            for system in runners.keys() - {EAGER}:
                timings[system]["kernels"] = _kernel_seconds(runners[system])
        else:
            seconds = _seconds(list(runners.values()), problem.entry.group != "latency")
            for system, median in zip(runners, seconds, strict=True):
                timings[system]["seconds"] = median
    return Row(
        group=problem.entry.group,
        bytes=sum(tensor.nbytes for tensor in jax.tree.leaves([arguments, expected])),
        machine=f"an {torch.cuda.get_device_name()}, with JAX {jax.__version__} and PyTorch "
        f"{torch.__version__}",
        systems=timings,
        failure=next((timings[name]["failure"] for name in libraries if name not in runners), None),
    )


def main() -> None:
    request, jobs = json.loads(sys.argv[1]), sys.argv[2:]
    names = list({job.removesuffix(PROFILE_SUFFIX) for job in jobs})
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        problems = dict(zip(names, pool.map(Problem, names), strict=True))
        # All of it ends before the first timing starts.
        programs = pool.map(Problem.compile_with_xla, problems.values()) if request["xla"] else []
        compiled = dict(zip(names, programs, strict=False))

    def measure(job: str) -> workers.Outcome:
        name = job.removesuffix(PROFILE_SUFFIX)
        libraries = {
            system: library
            for system, folder in request["libraries"].items()
            if (library := Path(folder, name, bundle.LIBRARY)).exists()
        }
        with problems[name].entry.settings():
            return dict(_measure(problems[name], libraries, compiled.get(name), job != name))

    workers.serve(jobs, measure)


if __name__ == "__main__":
    main()
