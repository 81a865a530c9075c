"""Runs jobs in other processes, since a kernel's fault spoils all later work of its process."""

from __future__ import annotations

import json
import signal
import subprocess
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any

Outcome = dict[str, Any]  # A `failure` that is not None says what went wrong.

_MARK = "outcome: "
_SANITIZER_MARK = "========= "
_SANITIZER_CHATTER = ("COMPUTE-SANITIZER", "ERROR SUMMARY: 0 ", "RACECHECK SUMMARY: 0 ")
_JOB_SECONDS = 60
_MOST_DEATHS_IN_A_ROW = 8


def serve(jobs: Sequence[str], do: Callable[[str], Outcome]) -> None:
    """The worker's side. An exception or an endless kernel ends the process."""
    for job in jobs:
        signal.alarm(_JOB_SECONDS)
        print(f"\n{_MARK}{json.dumps(do(job))}", flush=True)


def run(command: Sequence[str], jobs: Sequence[str]) -> Iterator[tuple[str, Outcome]]:
    """Gives the jobs to `command` as arguments. If it dies on one, it starts again on the rest.

    What a sanitizer reports after a job's outcome gives the job a second outcome.
    """
    pending, deaths = deque(jobs), 0
    while pending and deaths < _MOST_DEATHS_IN_A_ROW:
        log: list[str] = []
        with subprocess.Popen(
            [*command, *pending],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as process:
            assert process.stdout
            for line in process.stdout:
                if line.startswith(_MARK):
                    outcome = json.loads(line.removeprefix(_MARK))
                    outcome["failure"] = _findings(log) or outcome.get("failure")
                    yield pending.popleft(), outcome
                    log, deaths = [], 0
                elif line.strip():
                    log.append(line.strip())
        if pending:
            deaths += 1
            yield pending.popleft(), {"failure": _findings(log) or _cause(process.returncode, log)}
        elif process.returncode != 0:
            yield jobs[-1], {"failure": _findings(log) or _cause(process.returncode, log)}
    for job in pending:
        yield job, {"failure": f"not run, after {deaths} workers died in a row"}


def _findings(log: list[str]) -> str:
    lines = (
        line.removeprefix(_SANITIZER_MARK).strip()
        for line in log
        if line.startswith(_SANITIZER_MARK)
    )
    return "; ".join([line for line in lines if not line.startswith(_SANITIZER_CHATTER)][:4])


def _cause(status: int, log: list[str]) -> str:
    if status == -signal.SIGALRM:
        return f"no result in {_JOB_SECONDS} s"
    ending = signal.strsignal(-status) if status < 0 else f"exit status {status}"
    return f"{ending}: {'; '.join(log[-3:])[-600:]}"
