"""Checks graphcc's results, and times it beside XLA:CPU, ONNX Runtime and IREE."""

from __future__ import annotations

import argparse
import importlib.metadata
import multiprocessing
import os
import re
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from benchmarks import commands, limits, measure, report, saved
from benchmarks.commands import BenchmarkError
from benchmarks.measure import Request
from benchmarks.results import GRAPHCC, PEERS, Results, Row
from benchmarks.workloads.catalog import GROUP_OF, GROUPS

_PEER_NAMED = dict(zip(["xla", "onnxruntime", "iree"], PEERS, strict=True))
_PACKAGES = {"JAX": "jaxlib", "ONNX Runtime": "onnxruntime", "IREE": "iree-base-compiler"}
_UNCACHEABLE_BYTES = 1 << 30


def _list_of[T](values: dict[str, T]) -> Callable[[str], list[T]]:
    def parse(text: str) -> list[T]:
        words = dict.fromkeys(filter(None, text.split(",")))
        if unknown := words.keys() - values.keys():
            raise argparse.ArgumentTypeError(f"{min(unknown)} is not one of {', '.join(values)}")
        return [values[word] for word in words]

    return parse


def _parse_flags() -> argparse.Namespace:
    cores = sorted(os.sched_getaffinity(0))
    counts = {str(count): count for count in range(1, len(cores) + 1)}
    names = ", ".join([*GROUPS, *GROUP_OF])
    parser = argparse.ArgumentParser(prog="benchmarks/run.py", description=__doc__)
    add = parser.add_argument
    add("workloads", nargs="*", help=f"any of {names}; by default networks and programs")
    commands.add_graphcc_flag(parser)
    add("--threads", type=_list_of(counts), default=[1, 2][: len(cores)], help="default 1,2")
    add("--peers", type=_list_of(_PEER_NAMED), default=PEERS, help="default xla,onnxruntime,iree")
    add("--peers-only", action="store_true", help="leave graphcc out")
    commands.add_rounds_flag(parser, 9, "turns that each system takes (default 9)")
    add("--core", type=int, default=cores[-1], help="for one thread; by default the last")
    add("--keep", type=Path, metavar="DIR", help="leave models, inputs and expected outputs here")
    add("--json", type=Path, metavar="FILE", help="save the results, beside any already there")
    add("--prepare", action="store_true", help="only export, compile and tune for the peers")
    add("--publish", type=Path, metavar="FILE", help="only write saved results into the docs")
    flags = parser.parse_args()
    if unknown := set(flags.workloads) - {*GROUPS, *GROUP_OF}:
        parser.error(f"no workload is named {min(unknown)}: there are {names}")
    if flags.core not in cores:
        parser.error(f"--core must be one of {cores}")
    if flags.prepare:
        flags.threads = []
    flags.cores = [flags.core, *(core for core in reversed(cores) if core != flags.core)]
    return flags


def _in_new_process[T](function: Callable[[Request], T], request: Request) -> T:
    """XLA sizes its thread pool once in a process, and generated code may crash one."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([measure.__name__])
    with ProcessPoolExecutor(1, context) as pool:
        try:
            return pool.submit(function, request).result()
        except BrokenProcessPool:
            raise BenchmarkError("the process died; --peers and --peers-only narrow it") from None


def _new_results(flags: argparse.Namespace) -> Results:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    results = Results(
        processor=processor[1] if processor else os.uname().machine,
        versions={name: importlib.metadata.version(package) for name, package in _PACKAGES.items()},
        peak_flops={},
        bandwidth={},
        rows=[],
    )
    if flags.json and flags.json.exists():
        older: Results = saved.read(flags.json, Results)
        if (older["processor"], older["versions"]) != (results["processor"], results["versions"]):
            sys.exit(f"error: {flags.json} holds results of another processor, or of other peers")
        results = older
    for threads in flags.threads:
        cores = flags.cores[:threads]
        results["peak_flops"][str(threads)] = limits.peak_flops(cores)
        results["bandwidth"][str(threads)] = limits.bandwidth(cores, _UNCACHEABLE_BYTES)
    return results


def _record(results: Results, row: Row, path: Path | None) -> None:
    rows = {(each["workload"], each["threads"]): each for each in [*results["rows"], row]}
    results["rows"] = sorted(rows.values(), key=lambda each: list(GROUP_OF).index(each["workload"]))
    if path:
        saved.write(path, results)


def _rows(flags: argparse.Namespace, name: str, graphcc: Path | None) -> Iterator[Row]:
    def request(threads: int) -> Request:
        return Request(name, flags.cores[:threads], flags.peers, graphcc, flags.rounds, flags.keep)

    # The peers are tuned on one thread, which a measurement on one thread does by itself.
    if flags.threads[:1] != [1]:
        _in_new_process(measure.prepare, request(1))
    for threads in flags.threads:
        yield _in_new_process(measure.measure, request(threads))


def main() -> int:
    flags = _parse_flags()
    if flags.publish:
        report.publish(saved.read(flags.publish, Results))
        return 0
    peers_only = flags.peers_only or flags.prepare
    graphcc = None if peers_only else flags.graphcc or commands.build_graphcc()
    results = _new_results(flags)
    wanted = flags.workloads or ["networks", "programs"]
    failed = False
    for name in dict.fromkeys(name for word in wanted for name in GROUPS.get(word, [word])):
        try:
            for row in _rows(flags, name, graphcc):
                _record(results, row, flags.json)
                print(report.progress(row), file=sys.stderr)
                failed |= any(e["system"] == GRAPHCC and "failure" in e for e in row["entries"])
        except BenchmarkError as error:
            print(f"error: {name}: {error}", file=sys.stderr)
            failed = True
    if not flags.prepare:
        print(report.markdown(results))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
