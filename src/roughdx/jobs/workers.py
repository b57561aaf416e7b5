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
    """Results come in the order of the tasks. Arrays go by pipe, so no patient row reaches /tmp."""
    from joblib import Parallel, delayed

    run = Parallel(workers, return_as="generator", max_nbytes=None, pre_dispatch="n_jobs + 1")
    return run(delayed(function)(*task) for task in tasks)


def dismiss_workers() -> None:
    """Or the job would wait, as it ends, for the five minutes that joblib keeps them."""
    if multiprocessing.active_children():
        # Not `shutdown`, which leaves joblib's tidying to exit handlers that a forked job skips.
        internals.get_reusable_executor(reuse=True).terminate(kill_workers=True)


def with_progress(
    items: Iterable[T], total: int, name: str, clock: Callable[[], float] = time.monotonic
) -> Iterator[T]:
    """An item is done when the next is asked for."""
    start = said = clock()
    for done, item in enumerate(items, 1):
        yield item
        if (now := clock()) - said >= QUIET_SECONDS and done < total:
            left, said = (now - start) * (total - done) / done, now
            said_now = f"{name}: {done} of {total} done, about {left:,.0f} s to go"
            print(said_now, file=sys.stderr, flush=True)
