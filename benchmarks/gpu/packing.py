"""Packs compiled models and a script that checks and times them, for a machine with a GPU."""

from __future__ import annotations

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from benchmarks import commands
from benchmarks.form import read_arrays
from benchmarks.gpu import bundle, results
from benchmarks.markdown import replace_results
from build_tools.configure.environments import CUDA, ROOT

_SCRIPTS = [
    *(f"benchmarks/{name}.py" for name in ["form", "markdown", "saved", "timing"]),
    "benchmarks/gpu/*.py",
    "benchmarks/workloads/*.py",
    "tools/python/graphcc/_abi.py",
]
_LAUNCHER = '''"""Checks and times the models in this folder. See --help."""

from benchmarks.gpu.proof import main

raise SystemExit(main())
'''
_MOST_BYTES = 50_000_000


@dataclass(frozen=True)
class _Job:
    source: Path  # The folder of a case.
    destination: Path
    flags: list[str]


def _parse_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benchmarks/gpu/pack.py", description=__doc__)
    add = parser.add_argument
    add("cases", nargs="*", type=Path, help="folders or archives of cases to check, packed as PTX")
    add("-o", "--output", type=Path, metavar="DIR", help="the bundle")
    commands.add_graphcc_flag(parser)
    add("--workloads", default="*", metavar="GLOBS", help="default all; '' for none")
    add("--only", default="*", metavar="GLOBS", help="of the cases; default all")
    add("--ptxas", help="for the workloads, or none; by default the pinned one")
    add("--flags", type=shlex.split, default=[], help="for graphcc: --flags='--gpu-arch sm_90'")
    add("--publish", type=Path, metavar="FILE", help="only write saved results into the docs")
    flags = parser.parse_args()
    if not (flags.output or flags.publish):
        parser.error("--output is required")
    if missing := [path for path in flags.cases if not path.exists()]:
        parser.error(f"{missing[0]} does not exist")
    return flags


def _workload_jobs(flags: argparse.Namespace, staging: Path) -> Iterator[_Job]:
    from benchmarks.gpu import export, workloads  # Cases alone need no JAX.

    names = bundle.matching(workloads.CATALOG, flags.workloads)
    if not names:
        sys.exit(f"error: no workload matches: there are {', '.join(workloads.CATALOG)}")
    if not flags.ptxas:
        CUDA.install()
    common = ["--ptxas", flags.ptxas or str(CUDA.program("ptxas")), *flags.flags]
    for name in names:
        checked = staging / bundle.CHECKED / f"{bundle.WORKLOAD_PREFIX}{name}"
        yield _Job(export.small_case(name), checked, common)
        yield _Job(export.full_size_case(name), staging / bundle.TIMED / name, common)


def _case_jobs(flags: argparse.Namespace, staging: Path, scratch: Path) -> Iterator[_Job]:
    cases: dict[str, Path] = {}
    for index, root in enumerate(flags.cases):
        folder = bundle.unpack(root, scratch / str(index)) if root.is_file() else root
        for case in sorted(file.parent for file in folder.absolute().rglob("case.json")):
            name = case.name if case.name not in cases else f"{case.name}_{index}_{len(cases)}"
            cases[name] = case
    for name in bundle.matching(cases, flags.only):
        shapes = [
            f"--shape={key.removeprefix('arr_')}={'x'.join(map(str, array.shape))}"
            for key, array in read_arrays(cases[name] / "inputs.npz").items()
            if array.ndim
        ]
        destination = staging / bundle.CHECKED / name
        yield _Job(cases[name], destination, [*shapes, "--ptxas", "none", *flags.flags])


def _compile(graphcc: Path, job: _Job) -> str | None:
    """Returns why it failed. Of a case's encodings, it takes the first."""
    case = json.loads((job.source / "case.json").read_text())
    job.destination.mkdir(parents=True)
    library = job.destination / bundle.LIBRARY
    command = [graphcc, "compile", case["models"][0], "--backend", "cuda", "-o", library]
    done = subprocess.run(
        [*command, *case["flags"], *job.flags],
        cwd=job.source,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode != 0:
        shutil.rmtree(job.destination)
        reason = done.stderr.strip().partition("\n")[0][:300] or f"status {done.returncode}"
        return f"{job.destination.name} ({job.destination.parent.name}): {reason}"
    library.with_suffix(".h").unlink()
    for file in [job.source / "case.json", *job.source.glob("*.npz")]:
        shutil.copyfile(file, job.destination / file.name)
    return None


def _write(staging: Path, output: Path) -> None:
    # In one stream, the host code that all the libraries share costs next to nothing.
    with tarfile.open(output / bundle.ARCHIVE, "w:xz", preset=1) as archive:
        archive.add(staging, ".")
    for pattern in _SCRIPTS:
        for script in ROOT.glob(pattern):
            copy = output / script.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(script, copy)
    # Otherwise an installed package of one of these common names would be imported instead.
    for package in ["benchmarks", "tools"]:
        (output / package / "__init__.py").touch()
    (output / "run.py").write_text(_LAUNCHER)


def main() -> int:
    flags = _parse_flags()
    if flags.publish:
        replace_results(
            ROOT / "docs/performance/gpu.md", results.markdown(results.load(flags.publish))
        )
        return 0
    graphcc = flags.graphcc or commands.build_graphcc()
    flags.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        staging = Path(scratch, "models")
        staging.mkdir()
        jobs = [*_workload_jobs(flags, staging)] if flags.workloads else []
        jobs += _case_jobs(flags, staging, Path(scratch))
        failures = list(filter(None, pool.map(lambda job: _compile(graphcc, job), jobs)))
        _write(staging, flags.output)
    for failure in failures:
        print(f"error: cannot compile {failure}", file=sys.stderr)
    size = sum(file.stat().st_size for file in flags.output.rglob("*"))
    print(f"Packed {len(jobs) - len(failures)} models in {flags.output}: {size / 1e6:.1f} MB")
    if size > _MOST_BYTES:
        sys.exit(f"error: that is over {_MOST_BYTES / 1e6:.0f} MB; choose cases with --only")
    return 1 if failures or not jobs else 0


if __name__ == "__main__":
    sys.exit(main())
