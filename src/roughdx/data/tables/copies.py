"""Rows that equal another in every attribute, and whether chance can explain them."""

import numpy as np
from scipy.special import bdtr, pdtrc

from roughdx.data.tables.leaks import CHANCE, COARSE
from roughdx.data.tables.likeness import spread
from roughdx.data.tables.lumps import one_class_is_lumpy

_SAMPLE = 2000


def first_equals(X: np.ndarray) -> np.ndarray:
    """For each row, the index of the first row that equals it."""
    seen: dict[bytes, int] = {}
    plain = np.where(np.isnan(X), np.nan, X + 0.0)  # One pattern of bits for zero, and one for NaN.
    return np.array([seen.setdefault(row.tobytes(), at) for at, row in enumerate(plain)])


def nearly_empty(X: np.ndarray) -> np.ndarray:
    """The rows with at most half as many values as a usual row. They are alike for lack of data."""
    filled = X.shape[1] - np.isnan(X).sum(axis=1)
    return filled <= np.median(filled) / 2


def first_copies(X: np.ndarray) -> np.ndarray:
    """Like `first_equals`, except that a nearly empty row is never a copy of another."""
    return np.where(nearly_empty(X), np.arange(len(X)), first_equals(X))


def told_apart(X: np.ndarray) -> bool:
    """Whether a few columns already show that no two rows are equal."""
    mix = sum(np.nan_to_num(column) * (2 + at) ** 0.5 for at, column in enumerate(X.T[:8]))
    return len(np.unique(mix)) == len(X)


def copies(X: np.ndarray, y: np.ndarray | None = None) -> np.ndarray | None:
    """Return `first_copies` if rows repeat more than chance explains, and otherwise None.

    Coarse scores are weighed only if `y` is given.
    """
    if told_apart(X):
        return None
    empty, firsts = nearly_empty(X), first_copies(X)
    originals = np.unique(firsts)
    if len(originals) == len(X):
        return None
    if _too_fine_to_tie(X[originals[~empty[originals]]]):
        return firsts
    if y is None:
        return None
    classes = [firsts[(y == label) & ~empty] for label in np.unique(y[~empty])]
    largest = max(classes, key=lambda rows: len(np.unique(rows)))
    tails = [_chance_of_ties(X, rows) for rows in classes]
    tails += [_chance_of_so_few_singles(rows, largest) for rows in classes]
    unlikely = min(tails) * len(classes) < CHANCE
    return firsts if unlikely or one_class_is_lumpy(X[~empty], y[~empty]) else None


def _too_fine_to_tie(distinct: np.ndarray) -> bool:
    """Whether the measurements alone make even one tie between two patients unlikely."""
    ties = len(distinct) ** 2 / 2
    for column in distinct.T:
        counts = np.unique(column, return_counts=True)[1]
        if len(counts) > COARSE + np.isnan(column).any():
            ties *= ((counts / len(distinct)) ** 2).sum()
    return ties < 0.01


def _chance_of_ties(X: np.ndarray, firsts: np.ndarray) -> float:
    """The probability of this many tied rows, given how many rows miss a tie by one attribute.

    Where patients tie by chance, many more of them differ in just one answer. Copies have no such
    near misses around them. `firsts` are those of one class, since often only one is oversampled.
    """
    rows, counts = np.unique(firsts, return_counts=True)
    if counts.max() == 1 or len(rows) < COARSE:
        return 1.0
    distinct = X[rows]
    codes = [
        np.unique(distinct[:, at], return_inverse=True)[1] for at in _independent_columns(distinct)
    ]
    agreement = np.array([((np.bincount(code, counts) / len(firsts)) ** 2).sum() for code in codes])
    # Independent attributes would give this many near misses for a tie. Its root allows for the
    # correlated attributes of real patients, which tie more often.
    misses_per_tie = (1 / agreement - 1).sum()
    expected_share = 1 / (1 + min(misses_per_tie / 2, np.sqrt(misses_per_tie)))
    close = counts - 1 + _near_misses(codes, counts)
    shares = (counts - 1)[close > 0] / close[close > 0]
    ties = int(shares.sum())
    return float(pdtrc(ties - 1, expected_share * len(shares))) if ties else 1.0


def _chance_of_so_few_singles(firsts: np.ndarray, others: np.ndarray) -> float:
    """How likely it is that so few rows of a class stand alone, when many of another's do.

    That shows an oversampled class even where the scores are so few that near misses abound.
    """
    counts, usual = (np.unique(rows, return_counts=True)[1] for rows in (firsts, others))
    if len(firsts) > 1.5 * len(others):
        return 1.0  # A larger class ties more by chance.
    return float(bdtr((counts == 1).sum(), len(counts), (usual == 1).mean() / 2))


def _independent_columns(distinct: np.ndarray) -> np.ndarray:
    """The columns that are not linear combinations of others.

    A total has to be left out, because with it no two rows could differ in just one column.
    """
    sample = distinct[spread(len(distinct), _SAMPLE)]
    order = np.argsort([len(np.unique(column)) for column in sample.T], kind="stable")
    sample = np.nan_to_num(sample[:, order], nan=-1)
    basis, kept = np.ones((1, len(sample))) / np.sqrt(len(sample)), []
    for column, values in zip(order, (sample - sample.mean(axis=0)).T, strict=True):
        rest = values - (basis @ values) @ basis
        if np.linalg.norm(rest) > 0.02 * np.linalg.norm(values) + 1e-9:
            basis = np.vstack([basis, rest / np.linalg.norm(rest)])
            kept.append(column)
    return np.array(kept, dtype=int)


def _near_misses(codes: list[np.ndarray], counts: np.ndarray) -> np.ndarray:
    """For each distinct row, how many rows differ from it in exactly one column.

    A row's hash is a sum over its cells, so leaving one column out is a subtraction.
    """
    rng = np.random.default_rng(0)
    terms = [rng.integers(2**64, size=code.max() + 1, dtype=np.uint64)[code] for code in codes]
    whole, misses = sum(terms, np.zeros(len(counts), np.uint64)), np.zeros(len(counts))
    for term in terms:
        rest = np.unique(whole - term, return_inverse=True)[1]
        misses += np.bincount(rest, counts)[rest] - counts
    return misses
