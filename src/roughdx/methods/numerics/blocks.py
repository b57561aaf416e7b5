"""Work through a large table a few rows at a time, so that NumPy's temporaries stay in cache."""

from collections.abc import Iterator

import numpy as np

_CELLS = 2**16


def row_blocks(table: np.ndarray, multiple: int = 1) -> Iterator[slice]:
    """Yield slices that cover the rows in order. Each starts at a multiple of `multiple`."""
    step = multiple * max(_CELLS // (multiple * max(table.shape[1], 1)), 1)
    return (slice(start, start + step) for start in range(0, len(table), step))


def by_column(table: np.ndarray) -> np.ndarray:
    """`table.T` with each column contiguous. NumPy's own copy reads the table once a column."""
    if table.flags.f_contiguous:
        return table.T
    columns = np.empty(table.shape[::-1], table.dtype)
    for rows in row_blocks(table, 64):
        columns[:, rows] = table[rows].T
    return columns


def extremes(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's least and greatest value. There must be a row."""
    if table.size <= _CELLS:
        return table.min(axis=0), table.max(axis=0)
    if table.flags.f_contiguous:
        low, high = zip(*((column.min(), column.max()) for column in table.T), strict=True)
        return np.array(low), np.array(high)
    # NumPy reduces short rows slowly, so compare whole blocks and reduce only the last.
    blocks = (table[rows] for rows in row_blocks(table))
    least = np.array(next(blocks))
    most = least.copy()
    for block in blocks:
        np.minimum(least[: len(block)], block, out=least[: len(block)])
        np.maximum(most[: len(block)], block, out=most[: len(block)])
    return least.min(axis=0), most.max(axis=0)
