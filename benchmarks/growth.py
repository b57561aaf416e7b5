"""Tabulate time and memory over tables of growing size."""

from collections.abc import Sequence
from itertools import pairwise

from benchmarks.one_fit import in_subprocess
from benchmarks.printing import duration, times

UNLIMITED = (
    "BP",
    "GA-BP",
    "Binary GA-BP",
    "Greedy reduct",
    "Genetic reduct",
    "Rough neurons",
    "Hidden reduct",
    "GA/AUC",
)
HEADER = ("Time", "Steps", "Peak MB", "Steps")


def grow(method: str, shapes: Sequence[tuple[int, int]]) -> list[str]:
    """Return the cells under `HEADER`."""
    seconds, megabytes = zip(*(in_subprocess(method, *shape) for shape in shapes), strict=True)
    slower, larger = ([b / a for a, b in pairwise(costs)] for costs in (seconds, megabytes))
    cells = (
        map(duration, seconds),
        map(times, slower),
        (f"{size:.0f}" if size >= 10 else f"{size:.1f}" for size in megabytes),
        map(times, larger),
    )
    return [", ".join(cell) for cell in cells]
