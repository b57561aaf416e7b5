"""Values that are probably mistakes. They are pointed out, and left as they are."""

import numpy as np

from roughdx.data.tables.leaks import COARSE

WILD = 4  # How many times as far from the median as all the usual values.


def odd_zeros(distinct: np.ndarray, counts: np.ndarray) -> int:
    """Count the zeros if they lie far below all other values, as for a blood pressure."""
    if len(distinct) <= COARSE or distinct[0] != 0:
        return 0
    low, middle = _quantiles(distinct[1:], counts[1:], [0.05, 0.5])
    step = np.median(np.diff(distinct[1 : COARSE + 1]))
    return int(counts[0]) if low > middle / 4 and distinct[1] > 3 * step else 0


def usual_range(distinct: np.ndarray, counts: np.ndarray) -> tuple[float, float]:
    """The range outside which a value is an outlier, such as a slip of the decimal mark."""
    if len(distinct) <= COARSE or counts.sum() < 20:
        return -np.inf, np.inf
    (middle,) = _quantiles(distinct, counts, [0.5])
    # A tail of laboratory values is long on a plain scale, and a tiny value hides near zero.
    below = np.log(middle / distinct) if distinct[0] > 0 else middle - distinct
    low, high = (
        _count_outliers(below, counts),
        _count_outliers(distinct[::-1] - middle, counts[::-1]),
    )
    return distinct[low], distinct[-1 - high]


def _count_outliers(distances: np.ndarray, counts: np.ndarray) -> int:
    """How many of the farthest values stand apart. `distances` descend."""
    few = counts[:-1].cumsum() <= max(2, counts.sum() / 20)
    apart = few & (distances[:-1] > WILD * distances[1:]) & (distances[1:] > 0)
    return int(np.flatnonzero(apart)[-1]) + 1 if apart.any() else 0


def _quantiles(distinct: np.ndarray, counts: np.ndarray, shares: list[float]) -> np.ndarray:
    return distinct[np.searchsorted(counts.cumsum(), np.multiply(shares, counts.sum()))]
