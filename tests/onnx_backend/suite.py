"""Runs ONNX's backend node tests through graphcc.

Fails if any case crashes or gives a wrong value, or if under 90% of the whole suite pass.
"""

import argparse
import hashlib
import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from pathlib import Path

from build_tools.configure.environments import ROOT, cache_folder
from tests.onnx_backend import cases
from tests.onnx_backend.verdicts import Outcome, Verdict, judge, write

_REQUIRED_SHARE = 0.9
_FAILURES = (Outcome.REFUSED, Outcome.WRONG, Outcome.CRASHED)


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/onnx_backend/run.py", description=__doc__)
    add = parser.add_argument
    add("--only", action="append", metavar="GLOB", help="such as 'conv_*'; may be repeated")
    add("--failed", action="store_true", help="only cases that failed when they were last run")
    add("--graphcc", type=Path, metavar="PATH", help="default: build this checkout's")
    add("--backend", choices=["cpu", "interpreter"], default="cpu")
    add("--jobs", type=int, default=os.cpu_count())
    add("--save", type=Path, metavar="FOLDER", help="write each failure's model and inputs here")
    return parser.parse_args()


def _build_graphcc() -> Path:
    subprocess.run([ROOT / "bazelw", "build", "//tools:graphcc"], cwd=ROOT, check=True)
    return ROOT / "bazel-bin" / "tools" / "graphcc"


def _report(verdicts: dict[str, Verdict], is_whole_suite: bool) -> bool:
    for outcome in (Outcome.LEFT_OUT, *_FAILURES):
        for name, verdict in verdicts.items():
            if verdict.outcome == outcome:
                print(f"{outcome.value}: {name}: {verdict.reason}")
    counts = Counter(verdict.outcome for verdict in verdicts.values())
    for outcome in Outcome:
        print(f"{counts[outcome]:6}  {outcome.value}")
    judged = sum(counts[outcome] for outcome in (Outcome.PASSED, *_FAILURES))
    share = counts[Outcome.PASSED] / max(judged, 1)
    print(f"{counts[Outcome.PASSED]} of {judged} pass: {share:.1%}")
    is_enough = share >= _REQUIRED_SHARE or not is_whole_suite
    return is_enough and counts[Outcome.WRONG] + counts[Outcome.CRASHED] == 0


def main() -> int:
    arguments = _parse_arguments()
    graphcc = (arguments.graphcc or _build_graphcc()).absolute()
    if not graphcc.is_file():
        sys.exit(f"error: there is no {graphcc}")
    folder = cache_folder() / "onnx-tests"
    folder.mkdir(parents=True, exist_ok=True)
    record = folder / f"failed-{hashlib.sha256(bytes(graphcc)).hexdigest()[:12]}.txt"
    failed = set(record.read_text().split()) if record.exists() else set()
    patterns = [pattern.removeprefix("test_") for pattern in arguments.only or ["*"]]
    chosen = [
        case
        for case in cases.load(folder)
        if any(fnmatch(case.name, pattern) for pattern in patterns)
        and (case.name in failed or not arguments.failed)
    ]
    if not chosen and not arguments.failed:
        sys.exit("error: no case matches --only")

    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = pool.map(lambda case: judge(case, graphcc, arguments.backend), chosen)
        verdicts = {case.name: verdict for case, verdict in zip(chosen, results, strict=True)}
    failures = [case for case in chosen if verdicts[case.name].outcome in _FAILURES]
    record.write_text("\n".join((failed - verdicts.keys()) | {case.name for case in failures}))
    for case in failures if arguments.save else []:
        (arguments.save / case.name).mkdir(parents=True, exist_ok=True)
        write(case, arguments.save / case.name)
    return 0 if _report(verdicts, not (arguments.only or arguments.failed)) else 1


if __name__ == "__main__":
    sys.exit(main())
