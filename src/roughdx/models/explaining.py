"""Each attribute's part in one patient's risk: Shapley values against a typical patient."""

from collections.abc import Callable
from functools import cache
from math import comb

import numpy as np

# Up to here every subset of the attributes is tried. Past it, orders of them are sampled.
EXACT = 10
_FEWEST_ORDERS, _CELLS_A_PATIENT, _CELLS_AT_ONCE = 4, 100_000, 2_000_000


@cache
def _plan(size: int) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
    """Subsets of the attributes, and what turns each patient's risks with them into parts."""
    if size <= EXACT:
        subsets = np.arange(2**size)[:, None] >> np.arange(size) & 1 > 0
        others = subsets.sum(axis=1)[:, None] - subsets
        shares = 1 / np.array([size * comb(size - 1, count) for count in range(size)])
        signed = shares[others] * np.where(subsets, 1, -1)
        return subsets, lambda risks: risks @ signed
    # Each order also runs backwards, which makes the result exact up to pairwise interactions.
    pairs = max(_CELLS_A_PATIENT // size**2, _FEWEST_ORDERS) // 2
    places = np.random.default_rng(0).random((pairs, size)).argsort(axis=1)
    places = np.r_[places, size - 1 - places]
    subsets = (places[:, None, :] < np.arange(size + 1)[:, None]).reshape(-1, size)

    def parts(risks: np.ndarray) -> np.ndarray:
        steps = np.diff(risks.reshape(len(risks), len(places), size + 1))
        return np.take_along_axis(steps, places[None], axis=2).mean(axis=1)

    return subsets, parts


def contributions(
    predict: Callable[[np.ndarray], np.ndarray],
    X: np.ndarray,
    labels: np.ndarray,
    typical: np.ndarray,
    read: np.ndarray,
) -> np.ndarray:
    """For each row, parts that lead from the typical probability of its label to its own.

    Only the columns `read` can matter to the model.
    """
    attributions = np.zeros(X.shape)
    if not len(read):
        return attributions
    subsets, parts = _plan(len(read))
    taken = np.zeros((len(subsets), X.shape[1]), dtype=bool)
    taken[:, read] = subsets
    step = max(_CELLS_AT_ONCE // taken.size, 1)
    for rows in (slice(at, at + step) for at in range(0, len(X), step)):
        mixed = np.where(taken, X[rows, None], typical)
        risks = predict(mixed.reshape(-1, X.shape[1])).reshape(*mixed.shape[:2], -1)
        attributions[rows, read] = parts(risks[np.arange(len(risks)), :, labels[rows]])
    return attributions
