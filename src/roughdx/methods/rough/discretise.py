"""Turn measurements into the discrete values that rough sets need."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from roughdx.methods.compiled import kernel
from roughdx.methods.numerics.blocks import by_column, extremes, row_blocks
from roughdx.methods.rough.entropy_cuts import CANDIDATE_BINS, by_entropy, entropy_terms

METHODS = ("equal_width", "equal_frequency", "entropy", "none")
_FEW_CUTS, _STRIP = 16, 16


def cut_points(
    X: ArrayLike,
    method: str,
    bins: int,
    categorical: Sequence[int] = (),
    y: ArrayLike | None = None,
) -> list[np.ndarray]:
    """Return the ascending cuts of each column; a constant column has none.

    "equal_width" divides a column's range evenly. "equal_frequency" divides its rows as evenly
    as ties allow, which may give fewer than `bins` bins. "entropy" cuts where the classes
    `y` change, and makes only the cuts that they justify. With "none", and in the 0-based
    `categorical` columns, every distinct value is its own bin.

    >>> cut_points([[1], [2], [10]], "equal_width", 4)
    [array([3.25, 5.5 , 7.75])]
    """
    table = _table(X)
    columns = table.T
    if method not in METHODS:
        raise ValueError(f"discretisation must be one of {', '.join(METHODS)}, not {method!r}")
    if method != "none" and not (isinstance(bins, Integral) and bins >= 2):
        raise ValueError(f"bins must be a whole number of at least 2, not {bins!r}")
    for index in categorical:
        if isinstance(index, bool) or not isinstance(index, Integral):
            raise ValueError(f"categorical must hold column numbers, not {index!r}")
        if not 0 <= index < len(columns):
            raise ValueError(f"categorical column {index} is not in 0 to {len(columns) - 1}")
    if method == "entropy" and y is None:
        raise ValueError("discretisation by entropy needs the classes y")
    if columns.shape[1] == 0:
        raise ValueError("X has no rows to place the cuts by")
    if method == "equal_width":
        spans = zip(*extremes(table), strict=True)
        cuts = [_equal_width(low, high, bins) for low, high in spans]
    elif method == "equal_frequency":
        cuts = [_equal_frequency(np.sort(column), int(bins), False) for column in by_column(table)]
    elif method == "entropy":
        labels, terms = np.unique(np.asarray(y), return_inverse=True)[1], entropy_terms(len(table))
        candidates = cut_points(table, "equal_frequency", max(bins, CANDIDATE_BINS))
        codes = discretise(table, candidates).T
        cuts = [
            column_cuts[by_entropy(column_codes, labels, bins, terms)]
            for column_cuts, column_codes in zip(candidates, codes, strict=True)
        ]
    else:
        return [_gaps(np.unique(column)) for column in by_column(table)]
    for index in categorical:
        cuts[index] = _gaps(np.unique(columns[index]))
    return cuts


def level_cuts(table: np.ndarray, levels: int) -> list[np.ndarray]:
    """A column of up to `levels` values keeps them. Any other gets bins of equal frequency."""
    return [_equal_frequency(np.sort(column), int(levels), True) for column in by_column(table)]


def discretise(X: ArrayLike, cuts: Sequence[np.ndarray], dtype: DTypeLike = np.int32) -> np.ndarray:
    """Return each cell's 0-based bin.

    A value on a cut goes below it, and the outer bins take everything beyond the training range.

    >>> discretise([[-50], [5.5], [6], [99]], [np.array([3.25, 5.5, 7.75])]).ravel().tolist()
    [0, 1, 2, 3]
    """
    table = _table(X)
    if table.shape[1] != len(cuts):
        raise ValueError(f"X has {table.shape[1]} columns, but there are cuts for {len(cuts)}")
    codes = np.empty(table.shape[::-1], dtype)
    # A few columns go in each strip, and a few thousand rows, so that both stay in cache.
    for first in range(0, len(cuts), _STRIP):
        strip = table[:, first : first + _STRIP]
        for rows in row_blocks(strip):
            for index, column in enumerate(by_column(strip[rows]), first):
                codes[index, rows] = _bins(column, cuts[index])
    return codes.T


def _bins(column: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    if len(cuts) > _FEW_CUTS:
        return np.searchsorted(cuts, column)
    # A search mispredicts a branch for most values, and a comparison has none.
    return (column > np.asarray(cuts)[:, None]).sum(axis=0, dtype=np.uint8)


def _table(X: ArrayLike) -> np.ndarray:
    table = np.asarray(X, dtype=float)
    if table.ndim != 2:
        raise ValueError(f"X must be a table of rows and columns, not of shape {table.shape}")
    if not all(np.isfinite(table[rows]).all() for rows in row_blocks(table)):
        raise ValueError("X holds NaN or infinity: impute those cells or drop their rows first")
    return table


def _equal_width(low: float, high: float, bins: int) -> np.ndarray:
    cuts = np.unique(low + (high - low) * np.arange(1, bins) / bins)
    return cuts[cuts < high]


@kernel
def _equal_frequency(ordered: np.ndarray, bins: int, keep_few: bool) -> np.ndarray:
    """A plain quantile can land on the largest value and separate nothing: take the nearest gap."""
    ends, cuts, gaps = np.empty(len(ordered), np.int64), np.empty(min(bins, len(ordered))), 0
    for row in range(1, len(ordered)):
        ends[gaps] = row
        gaps += ordered[row] > ordered[row - 1]
    at, last, count, keeps_all = 0, -1, 0, keep_few and gaps < bins
    for step in range(gaps if keeps_all or not gaps else bins - 1):
        wanted = len(ordered) * (step + 1) / bins
        while at < gaps - 1 and (
            at < step if keeps_all else (ends[at] + ends[at + 1]) / 2 < wanted
        ):
            at += 1
        if at > last:
            below, above = ordered[ends[at] - 1], ordered[ends[at]]
            middle = below / 2 + above / 2
            cuts[count], last, count = middle if middle < above else below, at, count + 1
    return cuts[:count]


def _gaps(values: np.ndarray) -> np.ndarray:
    """Return a cut between each pair of ascending, distinct values."""
    below, above = values[:-1], values[1:]
    middle = below / 2 + above / 2
    # Between neighbouring floats the middle can round up to the larger one.
    return np.where(middle < above, middle, below)
