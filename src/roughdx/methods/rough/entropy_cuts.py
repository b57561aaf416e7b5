"""Cuts that are placed by the classes, after Fayyad and Irani (1993)."""

import numpy as np

from roughdx.methods.compiled import kernel
from roughdx.methods.numerics.exponential import logarithm

# Cuts are chosen among those of this many bins of equal frequency, so none rests on an outlier.
CANDIDATE_BINS = 16


@kernel
def entropy_terms(rows: int) -> np.ndarray:
    """n log n for each count. The entropy of some rows, times their number, is a sum of these."""
    terms = np.zeros(rows + 1)
    for count in range(2, rows + 1):
        terms[count] = count * logarithm(float(count))
    return terms


def by_entropy(codes: np.ndarray, labels: np.ndarray, bins: int, terms: np.ndarray) -> list[int]:
    """The places of up to `bins - 1` cuts among one column's candidate bins.

    Each is the one that removes most entropy. The first is always made, and any other only if it
    removes more than it takes to state it.
    """
    classes, size = labels.max() + 1, codes.max() + 1
    counts = np.bincount(codes * classes + labels, minlength=size * classes).reshape(size, classes)
    below = np.vstack([np.zeros(classes, dtype=int), counts.cumsum(axis=0)])

    def entropy(part: np.ndarray) -> np.ndarray:
        return terms[part.sum(axis=-1)] - terms[part].cumsum(axis=-1)[..., -1]

    edges, cost = (
        [0, size],
        logarithm(float(size)) + (classes - 1) * logarithm(float(len(codes))) / 2,
    )
    while len(edges) <= min(bins, size):
        places = np.setdiff1d(np.arange(size), edges)
        after = np.searchsorted(edges, places)
        start, middle, end = (
            below[np.take(edges, after - 1)],
            below[places],
            below[np.take(edges, after)],
        )
        gains = entropy(end - start) - entropy(middle - start) - entropy(end - middle)
        if len(edges) > 2 and gains.max() <= cost:
            break
        edges = sorted([*edges, int(places[gains.argmax()])])
    return [edge - 1 for edge in edges[1:-1]]
