"""Work through a long table by columns, each of which lies in one piece in memory."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import polars as pl

_Column = TypeVar("_Column")
_Result = TypeVar("_Result")
FEWEST_ROWS = 50_000  # With fewer, the threads would mostly wait for each other.


def map_columns(
    work: Callable[[_Column], _Result], columns: Iterable[_Column], rows: int
) -> list[_Result]:
    """Apply `work` to each column on its own. Results and errors come in the columns' order."""
    if rows < FEWEST_ROWS:
        return list(map(work, columns))
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        return list(pool.map(work, columns))


def take_rows(X: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """`X[rows]`, but with each column still in one piece."""
    taken = np.empty((len(rows), X.shape[1]), X.dtype, order="F")

    def take(column: int) -> None:
        X[:, column].take(rows, out=taken[:, column], mode="clip")  # No buffer in this mode.

    map_columns(take, range(X.shape[1]), len(rows))
    return taken
