"""Times compiled programs against each other."""

from __future__ import annotations

import os
import statistics
import time
from collections.abc import Callable, Sequence

Call = Callable[[], object]

_TURN_SECONDS = 0.05
_BUDGET_SECONDS_PER_ROUND = 0.25
_FEWEST_TURNS = 3
_NAP_SECONDS = 0.01
_MOST_NAPS = 100


def pin_to_last_core() -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def median_seconds(calls: Sequence[Call], rounds: int) -> list[float]:
    """The calls take turns, so that a slow spell of the machine falls on all of them.

    One that has used up its budget sits out the later rounds.
    """
    turns: list[list[float]] = [[] for _ in calls]
    for _ in range(rounds):
        for call, seconds in zip(calls, turns, strict=True):
            if len(seconds) < _FEWEST_TURNS or sum(seconds) < _BUDGET_SECONDS_PER_ROUND * rounds:
                _wait_for_idle_threads()
                seconds.append(statistics.median(_turn(call, time.perf_counter)))
    return [statistics.median(seconds) for seconds in turns]


def least_cpu_seconds(call: Call) -> float:
    """Other processes disturb this little, but it means something only on one core."""
    return min(seconds for _ in range(_FEWEST_TURNS) for seconds in _turn(call, time.process_time))


def _wait_for_idle_threads() -> None:
    """A system's workers spin for a while after its turn, and would take a core from the next."""
    for _ in range(_MOST_NAPS):
        start = time.process_time()
        time.sleep(_NAP_SECONDS)
        if time.process_time() - start < _NAP_SECONDS / 10:
            return


def _turn(call: Call, clock: Callable[[], float]) -> list[float]:
    seconds: list[float] = []
    deadline = clock() + _TURN_SECONDS
    while (start := clock()) < deadline or not seconds:
        call()
        seconds.append(clock() - start)
    return seconds[1:] or seconds  # The first call refills the caches.
