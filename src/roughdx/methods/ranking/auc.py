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
    # Unsigned indices need no test for a negative one.
    count, step, leap = np.uintp(negatives.shape[1]), np.uintp(1), np.uintp(8)
    for row in range(len(positives)):
        below = not_above = halves = np.uintp(0)
        for i in range(positives.shape[1]):
            score = positives[row, i]
            while below + leap < count and negatives[row, below + leap] < score:
                below += leap
            if below + leap < count:
                # Counting, unlike searching, has no branch for the CPU to guess wrongly.
                start = below
                for ahead in range(leap):
                    below += np.uintp(negatives[row, start + np.uintp(ahead)] < score)
            else:
                while below < count and negatives[row, below] < score:
                    below += step
            if below == count:
                halves += np.uintp(2 * (positives.shape[1] - i)) * count
                break
            not_above = max(not_above, below)
            while not_above < count and negatives[row, not_above] == score:
                not_above += step
            halves += below + not_above
        areas[row] = halves / (2 * negatives.shape[1] * positives.shape[1])
