"""The area under the ROC curve of many scores at once."""

import numpy as np

from roughdx.methods.compiled import kernel


def aucs(positives: np.ndarray, negatives: np.ndarray) -> np.ndarray:
    """For each row, the share of (positive, negative) pairs that it orders rightly. Ties are half.

    >>> aucs(np.array([[2.0, 3.0]]), np.array([[1.0, 2.0]])).tolist()
    [0.875]
    """
    high, low = (np.array(scores, dtype=float, order="C") for scores in (positives, negatives))
    return aucs_in_place(high, low)


def aucs_in_place(high: np.ndarray, low: np.ndarray) -> np.ndarray:
    """`aucs` of C-contiguous doubles, whose rows it sorts."""
    # NumPy's sort is several times faster than numba's, and every sort gives the same values.
    high.sort()
    low.sort()
    areas = np.empty(len(high))
    _merge(high, low, areas)
    return areas


@kernel
def _merge(positives: np.ndarray, negatives: np.ndarray, areas: np.ndarray) -> None:
    count = negatives.shape[1]
    for row in range(len(positives)):
        below = not_above = halves = 0
        for i in range(positives.shape[1]):
            score = positives[row, i]
            while below < count and negatives[row, below] < score:
                below += 1
            not_above = max(not_above, below)
            while not_above < count and negatives[row, not_above] == score:
                not_above += 1
            halves += below + not_above
        areas[row] = halves / (2 * count * positives.shape[1])
