"""Folds that keep each patient whole and the classes even."""

import numpy as np
from numpy.typing import ArrayLike

from roughdx.methods.mixed_groups import spread_classes


def stratified_group_folds(y: np.ndarray, groups: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Give each case a fold from 0, keeping groups whole and classes even.

    Shuffled groups are lined up by class and dealt like cards, the largest first. Unlike
    scikit-learn's `StratifiedGroupKFold`, which loops over groups, this takes a moment at any size.
    Where groups hold several classes and that leaves a fold without one, they are dealt again.
    """
    member, sizes, classes = strata(y, groups)
    luck = np.random.default_rng(seed).permutation(len(sizes))
    fold = np.empty(len(sizes), dtype=int)
    fold[np.lexsort((luck, -sizes, classes))] = np.arange(len(sizes)) % folds
    if (classes[member] != y).any():
        counts = class_counts(y, member)
        wanted = np.minimum(folds, np.count_nonzero(counts, axis=0))
        if (np.count_nonzero(class_counts(y, fold[member]), axis=0) < wanted).any():
            spread = spread_classes(counts, folds, seed)
            fold = fold if spread is None else spread
    return fold[member]


def class_counts(y: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """How many cases each group has of each class, with a row for each group."""
    distinct, member = np.unique(groups, return_inverse=True)
    width = int(y.max()) + 1
    return np.bincount(member * width + y, minlength=len(distinct) * width).reshape(-1, width)


def strata(y: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each case's group, each group's size, and the rarest class in each group."""
    _, member, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    classes = np.zeros(len(sizes), dtype=int)
    for label in np.argsort(-np.bincount(y), kind="stable"):
        classes[member[y == label]] = label
    return member, sizes, classes


def group_codes(groups: ArrayLike | None, rows: int) -> np.ndarray:
    """Number each row's group from 0. Without `groups`, each row is a group of its own."""
    if groups is None:
        return np.arange(rows)
    if np.shape(groups) != (rows,):
        raise ValueError(f"groups must have one value for each of the {rows} rows")
    return np.unique(np.asarray(groups), return_inverse=True)[1]
