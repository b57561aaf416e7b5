"""Detect an oversampled class in a table with so few scores that most rows tie by chance."""

from itertools import combinations
from math import prod

import numpy as np
from scipy.special import chdtrc

from roughdx.data.tables.leaks import CHANCE

_FEWEST_CELLS, _MOST_CELLS, _ROUNDS = 16, 5000, 15
# Real patients are a little lumpier than any model of them.
_ALLOWANCE = 1.25


def one_class_is_lumpy(X: np.ndarray, y: np.ndarray) -> bool:
    """Whether one class heaps up on arbitrary combinations of scores, while another does not.

    A signal only shares each combination's patients between the classes, so that all classes
    together stay smooth. Copies leave lumps there too.
    """
    codes = [np.unique(column, return_inverse=True)[1] for column in X.T]
    codes = [code for code in codes if code.any()]
    shape = tuple(int(code.max()) + 1 for code in codes)
    if len(shape) < 3 or not _FEWEST_CELLS <= prod(shape) <= _MOST_CELLS:
        return False
    cells = np.ravel_multi_index(codes, shape)
    tables = [
        np.bincount(cells[y == label], minlength=prod(shape)).reshape(shape)
        for label in np.unique(y)
    ]
    tails = [_chance_of_lumps(counts) for counts in tables]
    largest = int(np.argmax([np.count_nonzero(counts) for counts in tables]))
    return bool(
        min(tails) * len(tails) < CHANCE
        and tails[largest] > 0.5
        and _chance_of_lumps(np.sum(tables, axis=0)) < 0.5
    )


def _chance_of_lumps(counts: np.ndarray) -> float:
    """Pearson's test against a log-linear model in which any two scores may go together."""
    fitted, axes = np.ones(counts.shape), range(counts.ndim)
    for others in [*combinations(axes, counts.ndim - 2)] * _ROUNDS:
        wanted, margin = (table.sum(axis=others, keepdims=True) for table in (counts, fitted))
        fitted *= wanted / margin.clip(1e-12)
    usual = fitted >= 0.5
    if usual.sum() < _FEWEST_CELLS:
        return 1.0
    misfit = ((counts - fitted)[usual] ** 2 / fitted[usual]).sum()
    return float(chdtrc(usual.sum(), misfit / _ALLOWANCE))
