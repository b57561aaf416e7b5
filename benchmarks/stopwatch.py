"""CPU time, which another process on the machine disturbs less than it does wall time."""

import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple


class Timed(NamedTuple):
    """The time of the quickest run, and the answer of every run."""

    seconds: float
    answers: list[Any]


def race(
    entrants: Mapping[str, Callable[[int], Any]], seeds: Iterable[int], repeats: int = 1
) -> dict[str, Timed]:
    """Run each entrant on each seed, after one run that compiles and imports and does not count.

    They take turns, so that a busy spell on the machine falls on all alike. A turn is `repeats`
    runs, for work so short that refilling the caches after another entrant would outweigh it.
    """
    for run in entrants.values():
        run(0)
    laps: dict[str, list[tuple[float, Any]]] = {name: [] for name in entrants}
    for seed in seeds:
        for name, run in entrants.items():
            for _ in range(repeats):
                start = time.process_time()
                answer = run(seed)
                laps[name].append((time.process_time() - start, answer))
    return {
        name: Timed(min(seconds for seconds, _ in own), [answer for _, answer in own])
        for name, own in laps.items()
    }
