"""Slow rough sets, straight from the definitions, and small tables to try them on."""

from fractions import Fraction
from itertools import combinations

import numpy as np
from hypothesis import strategies as st


@st.composite
def tables(draw):
    """Often inconsistent; a wide scale spreads the attributes over several packed words."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows, columns = draw(st.integers(1, 25)), draw(st.integers(1, 8))
    X = rng.integers(0, rng.integers(1, 6, columns), (rows, columns))
    X[rng.integers(0, rows, rows // 5)] = X[rng.integers(0, rows, rows // 5)]
    y = rng.integers(0, draw(st.sampled_from([2, 3, 5, 1])), rows)
    return (X - 2) * draw(st.sampled_from([1, 128, 0.3])), y


def subsets(X):
    columns = range(X.shape[1])
    return [subset for size in range(len(columns) + 1) for subset in combinations(columns, size)]


def alike(X, attributes):
    part = X[:, list(attributes)]
    return (part[:, None] == part).all(axis=2)


def positive(X, y, attributes):
    return (~(alike(X, attributes) & (y[:, None] != y)).any(axis=1)).tolist()


def is_reduct(X, y, attributes):
    whole = positive(X, y, range(X.shape[1]))
    return positive(X, y, attributes) == whole and all(
        positive(X, y, set(attributes) - {dropped}) != whole for dropped in attributes
    )


def reducts(X, y):
    return [subset for subset in subsets(X) if is_reduct(X, y, subset)]


def purity(X, y, attributes):
    together = alike(X, attributes)
    return sum(
        Fraction(int((block & (y == label)).sum()), int(block.sum()))
        for block, label in zip(together, y, strict=True)
    )


def fitness(X, y, attributes, weights):
    everything = range(X.shape[1])
    discerned, discernible = (
        (~alike(X, subset) & (y[:, None] != y)).sum() for subset in (attributes, everything)
    )
    gamma, bound = (np.mean(positive(X, y, subset)) for subset in (attributes, everything))
    return (
        weights.length * (1 - len(attributes) / len(everything))
        + weights.coverage * (discerned / discernible if discernible else 1)
        + weights.dependency * gamma
        - weights.penalty * (gamma < bound)
    )
