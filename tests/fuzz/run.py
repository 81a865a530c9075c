#!/usr/bin/env python3
"""Builds the fuzzer, and runs each target for some CPU time. Exits with 1 if any found a fault."""

from __future__ import annotations

import argparse
import hashlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).absolute().parents[2]
sys.path.insert(0, str(ROOT))

from build_tools.configure.environments import COMPILER, cache_folder  # noqa: E402
from tests.fuzz import seeds  # noqa: E402

_FLAGS = [
    f"-max_len={seeds.MAX_BYTES}",
    "-malloc_limit_mb=1024",
    "-rss_limit_mb=3072",
    "-timeout=30",
    "-print_final_stats=1",
]


@dataclass
class Tally:
    seconds: float = 0
    executions: int = 0
    finds: int = 0


def _cpu_seconds(pid: int) -> float:
    """Of a process, and of the children that it has waited for."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def _run_for(command: list[str], log: Path, seconds: float) -> tuple[float, bool]:
    """Gives the CPU time that the command took, and whether it ended by itself."""
    environment = os.environ | {
        "ASAN_SYMBOLIZER_PATH": str(COMPILER.program("llvm-symbolizer")),
        "UBSAN_OPTIONS": "print_stacktrace=1",
    }
    used = 0.0
    with log.open("w") as out, subprocess.Popen(command, stderr=out, env=environment) as process:
        while process.poll() is None:
            used = _cpu_seconds(process.pid)
            if used >= seconds:
                process.send_signal(signal.SIGINT)
                return used, False
            time.sleep(0.5)
    return used, True


def _keep_find(content: bytes, log: Path, folder: Path) -> None:
    """Moves the input out of the seeds and the corpus, where it would end every later run."""
    find = folder / "finds" / hashlib.sha256(content).hexdigest()[:12]
    find.write_bytes(content)
    log.replace(find.with_suffix(".log"))
    for path in [*folder.glob("corpus/*"), *folder.glob("../seeds/*")]:
        if path.stat().st_size == len(content) and path.read_bytes() == content:
            path.unlink()
    print(f"found {find}", flush=True)


def fuzz(fuzzer: Path, folder: Path, seconds: float) -> Tally:
    """Runs the target that `folder` is named for, and starts it again after each find."""
    for part in ("corpus", "finds"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    tally = Tally()
    while tally.seconds < seconds:
        with tempfile.TemporaryDirectory() as scratch:
            last, log = Path(scratch) / "last", folder / "log"
            command = [str(fuzzer), folder.name, scratch, *_FLAGS, f"-exact_artifact_path={last}"]
            command += [str(folder / "corpus"), str(folder.parent / "seeds")]
            used, has_failed = _run_for(command, log, seconds - tally.seconds)
            tally.seconds += used
            counts = re.findall(rb"number_of_executed_units: (\d+)", log.read_bytes())
            tally.executions += int(counts[-1]) if counts else 0
            if has_failed:
                if not last.exists():
                    sys.exit(f"error: the fuzzer did not run: see {log}")
                tally.finds += 1
                _keep_find(last.read_bytes(), log, folder)
    return tally


def _build() -> Path:
    command = [str(ROOT / "bazelw"), "build", "--config=fuzz", "//tests/fuzz:fuzzer"]
    subprocess.run(command, cwd=ROOT, check=True)
    return ROOT / "bazel-bin/tests/fuzz/fuzzer"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help="default: all")
    parser.add_argument("--seconds", type=float, default=600, help="of CPU time for each target")
    parser.add_argument("--folder", type=Path, default=cache_folder() / "fuzz")
    parser.add_argument("--seeds", type=Path, action="append", default=[], help="one more folder")
    parser.add_argument("--fuzzer", type=Path, help="one that is already built")
    options = parser.parse_args()
    fuzzer = (options.fuzzer or _build()).absolute()
    known = subprocess.check_output([fuzzer], text=True).split()
    if not set(options.targets) <= set(known):
        parser.error(f"the targets are {', '.join(known)}")
    seeds.write([ROOT / "tests", ROOT / "examples", *options.seeds], options.folder / "seeds")
    finds = 0
    for target in options.targets or known:
        tally = fuzz(fuzzer, options.folder / target, options.seconds)
        summary = f"{tally.seconds:.0f} s, {tally.executions} executions, {tally.finds} finds"
        print(f"{target}: {summary}", flush=True)
        finds += tally.finds
    return int(finds > 0)


if __name__ == "__main__":
    sys.exit(main())
