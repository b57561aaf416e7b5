"""Folds for groups that hold several classes, as slides and patients with several lesions do."""

import numpy as np

_TRIES = 100


def spread_classes(counts: np.ndarray, folds: int, seed: int = 0) -> np.ndarray | None:
    """A fold for each group, so that every class is in all folds, or in one for each of its groups.

    `counts` has each group's cases by class. The problem is NP-hard, so this is a greedy search
    with restarts, and None says that it failed. What seed 0 can do, every seed can.
    """
    for rng in map(np.random.default_rng, dict.fromkeys((seed, 0))):
        for attempt in range(_TRIES):
            fold = _cover(counts > 0, folds, rng, noise=1 + attempt % 3)
            if fold is not None:
                return _even_out(counts, fold, folds, rng)
    return None


def _cover(
    holds: np.ndarray, folds: int, rng: np.random.Generator, noise: int
) -> np.ndarray | None:
    """Place just enough groups to give each class its folds. The others get -1."""
    fold = np.full(len(holds), -1)
    present = np.zeros((folds, holds.shape[1]), dtype=bool)
    wanted = np.minimum(folds, holds.sum(axis=0))
    while (lacking := wanted - present.sum(axis=0)).any():
        spare = holds[fold < 0].sum(axis=0) - lacking
        if spare.min() < 0:
            return None
        scarcest = np.where(lacking > 0, spare, len(holds) + 1).argmin()
        groups = np.flatnonzero((fold < 0) & holds[:, scarcest])
        targets = np.flatnonzero(~present[:, scarcest])
        # A group wastes each class that its fold has already, and the scarce ones cost most.
        cost = np.where(lacking > 0, np.where(spare > 0, 1, 100), 0)
        waste = (holds[groups] * cost) @ present[targets].T
        choice = (waste + noise * rng.random(waste.shape)).argmin()
        group, target = groups[choice // len(targets)], targets[choice % len(targets)]
        fold[group] = target
        present[target] |= holds[group]
    return fold


def _even_out(
    counts: np.ndarray, fold: np.ndarray, folds: int, rng: np.random.Generator
) -> np.ndarray:
    """Each other group, the largest first, joins the fold with the least share of its classes."""
    totals = np.array([counts[fold == place].sum(axis=0) for place in range(folds)])
    weights = counts * 2**20 // np.maximum(1, counts.sum(axis=0))
    rest = rng.permutation(np.flatnonzero(fold < 0))
    for group in rest[np.argsort(-counts[rest].sum(axis=1), kind="stable")]:
        fold[group] = (totals @ weights[group]).argmin()
        totals[fold[group]] += counts[group]
    return fold
