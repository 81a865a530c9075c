"""Checks the bundle's models on this machine's GPU, and times them beside XLA:GPU and PyTorch."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import cast

from benchmarks import saved
from benchmarks.gpu import bundle, results, workers
from benchmarks.gpu.results import Results, Row

_BUNDLE = Path(__file__).absolute().parents[2]
_SANITIZERS = ["memcheck", "racecheck"]
_PARTS = ["results", *_SANITIZERS, "time"]


def _parse_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="run.py", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", help=f"any of {', '.join(_PARTS)}; by default all")
    add("--json", type=Path, default="results.json", metavar="FILE", help="default results.json")
    add("--only", default="*", metavar="GLOBS", help="the models to check; default all")
    add("--sanitized", type=int, default=100, metavar="N", help="cases, beside the workloads")
    add("--workloads", default="*", metavar="GLOBS", help="those to time; default all")
    add("--no-xla", action="store_true", help="time only graphcc and PyTorch")
    add("--beside", type=Path, nargs="+", default=[], metavar="DIR", help="time these bundles too")
    add("--profile", action="store_true", help="also save the time of each kernel")
    add("--jobs", type=int, default=os.cpu_count(), help="processes that check; default all cores")
    flags = parser.parse_args()
    flags.parts = flags.parts or _PARTS
    if unknown := set(flags.parts) - set(_PARTS):
        parser.error(f"no part is named {min(unknown)}: there are {', '.join(_PARTS)}")
    if flags.jobs < 1 or flags.sanitized < 1:
        parser.error("--jobs and --sanitized must be at least 1")
    if set(flags.parts) & set(_SANITIZERS) and not shutil.which("compute-sanitizer"):
        parser.error("compute-sanitizer is not on PATH; name the parts that do not need it")
    return flags


def _names(folder: Path, globs: str) -> list[str]:
    names = bundle.matching(sorted(path.name for path in folder.glob("*")), globs)
    if not names:
        sys.exit(f"error: none of the bundle's {folder.name} models matches {globs}")
    return names


def _worker(module: str, *arguments: str | Path) -> list[str]:
    return [sys.executable, "-m", f"benchmarks.gpu.{module}", *map(str, arguments)]


def _check(part: str, folder: Path, flags: argparse.Namespace) -> dict[str, str | None]:
    names, command = _names(folder, flags.only), _worker("checking", folder)
    if part in _SANITIZERS:
        workloads = bundle.matching(names, f"{bundle.WORKLOAD_PREFIX}*")
        cases = [name for name in names if name not in workloads]
        names = workloads + cases[:: len(cases) // flags.sanitized + 1]
        command = ["compute-sanitizer", "--tool", part, "--error-exitcode", "1", *command]
    shares = [names[i :: flags.jobs] for i in range(flags.jobs)]
    with ThreadPoolExecutor(flags.jobs) as pool:
        done = pool.map(lambda share: dict(workers.run(command, share)), shares)
        outcomes = {name: outcome for share in done for name, outcome in share.items()}
    return {name: outcomes[name]["failure"] for name in names}


def _time(models: Path, flags: argparse.Namespace) -> Iterable[tuple[str, workers.Outcome]]:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    os.environ["JAX_COMPILATION_CACHE_DIR"] = str(models / "xla")  # For a worker's restart.
    folders = {results.GRAPHCC: models}
    for index, other in enumerate(flags.beside):
        folders[str(other)] = bundle.unpack(other / bundle.ARCHIVE, models / f"beside{index}")
    request = {
        "libraries": {name: str(folder / bundle.TIMED) for name, folder in folders.items()},
        "xla": not flags.no_xla,
    }
    names = _names(models / bundle.TIMED, f"{flags.workloads},{results.YARDSTICK}")
    if flags.profile:  # Last, since the profiler slows every later launch.
        names += [name + results.PROFILE_SUFFIX for name in names]
    return workers.run(_worker("measuring", json.dumps(request)), names)


def _record(rows: dict[str, Row], job: str, row: Row) -> None:
    name = job.removesuffix(results.PROFILE_SUFFIX)
    if job == name or "systems" not in row:
        rows[job] = row
    else:
        for system, timing in rows[name].get("systems", {}).items():
            timing["kernels"] = row["systems"][system].get("kernels", {})


def main() -> int:
    flags = _parse_flags()
    os.environ["PYTHONPATH"] = str(_BUNDLE)
    found = Results(checks={}, rows={})
    start = time.monotonic()

    def save(step: str) -> None:
        saved.write(flags.json, found)
        print(f"{time.monotonic() - start:4.0f} s: {step}", file=sys.stderr, flush=True)

    with tempfile.TemporaryDirectory() as scratch:
        models = bundle.unpack(_BUNDLE / bundle.ARCHIVE, Path(scratch))
        for part in flags.parts:
            if part == "time":
                for job, row in _time(models, flags):
                    _record(found["rows"], job, cast(Row, row))
                    save(job)
            else:
                found["checks"][part] = _check(part, models / bundle.CHECKED, flags)
                save(part)
    print(results.markdown(found))
    return 1 if results.has_failed(found) else 0
