"""Share a job's fits among its threads, and say how far it has come."""

import multiprocessing
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from roughdx import internals

T = TypeVar("T")
QUIET_SECONDS = 15


def in_parallel(
    function: Callable[..., T], tasks: Iterable[tuple[Any, ...]], workers: int
) -> Iterator[T]:
    """Call `function` on each task in worker processes, and yield the results in order.

    Arrays are sent by pipe, so that no patient's row reaches /tmp.
    """
    from joblib import Parallel, delayed

    run = Parallel(workers, return_as="generator", max_nbytes=None, pre_dispatch="n_jobs + 1")
    return run(delayed(function)(*task) for task in tasks)


def dismiss_workers() -> None:
    """End joblib's idle workers, which would otherwise keep the job alive for five minutes."""
    if multiprocessing.active_children():
        # Not `shutdown`, which leaves joblib's tidying to exit handlers that a forked job skips.
        internals.get_reusable_executor(reuse=True).terminate(kill_workers=True)


def with_progress(
    items: Iterable[T], total: int, name: str, clock: Callable[[], float] = time.monotonic
) -> Iterator[T]:
    """Yield the items and print the progress, counting one as done when the next is asked for."""
    start = last_report = clock()
    for count, item in enumerate(items, 1):
        yield item
        if (now := clock()) - last_report >= QUIET_SECONDS and count < total:
            left, last_report = (now - start) * (total - count) / count, now
            message = f"{name}: {count} of {total} done, about {left:,.0f} s to go"
            print(message, file=sys.stderr, flush=True)
