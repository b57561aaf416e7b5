"""Standard scores."""

from collections.abc import Callable

import numpy as np

from roughdx.methods.numerics.blocks import row_blocks


def learn_scale(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation, which is infinite to silence a constant one."""
    # Scaled to at most 1 first, no square overflows and a constant column has no rounding error
    # to pass for spread.
    peak = np.max([np.abs(table[rows]).max(axis=0) for rows in row_blocks(table)], axis=0)
    unit = np.where(peak > 0, peak, 1)
    mean = _mean(table, lambda block: block / unit)
    spread = np.sqrt(_mean(table, lambda block: np.square(block / unit - mean))) * peak
    return mean * peak, np.where(spread > 0, spread, np.inf)


def _mean(table: np.ndarray, term: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """`term(table).mean(axis=0)` as NumPy sums it in C order: row by row, or a column pairwise."""
    sums = None
    for rows in row_blocks(table) if table.shape[1] > 1 else [slice(None)]:
        terms = np.ascontiguousarray(term(table[rows]))
        if sums is not None:
            terms[0] += sums
        sums = terms.sum(axis=0)
    return np.asarray(sums) / len(table)
