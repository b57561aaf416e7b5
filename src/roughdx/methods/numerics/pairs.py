"""libsvm's one machine for each pair of classes, as one matrix."""

from itertools import combinations, pairwise
from typing import Any

import numpy as np


def pair_weights(machine: Any) -> tuple[list[tuple[int, int]], np.ndarray]:
    """The pairs of a fitted `SVC`, and for each the weight of every support vector."""
    pairs = list(combinations(range(len(machine.classes_)), 2))
    spans = [slice(*ends) for ends in pairwise([0, *machine.n_support_.cumsum()])]
    weights = np.zeros((len(pairs), machine.n_support_.sum()))
    for row, (first, second) in zip(weights, pairs, strict=True):
        row[spans[first]] = machine.dual_coef_[second - 1, spans[first]]
        row[spans[second]] = machine.dual_coef_[first, spans[second]]
    return pairs, weights
