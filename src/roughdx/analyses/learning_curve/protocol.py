"""Accuracy against the number of training cases, on one fixed test set."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from roughdx.data.tables.cases import Cases
from roughdx.errors import RoughdxError
from roughdx.evaluation.fitting import fit_split
from roughdx.evaluation.predicted_classes import classes_on
from roughdx.evaluation.seeds import seed_for
from roughdx.evaluation.splits import Split


def pool_and_test(cases: Cases, pool: int, test: int, in_file_order: bool, seed: int) -> Split:
    """Take the first `pool` cases and the next `test`, of the file or of its shuffled groups."""
    order = np.arange(len(cases.y))
    if not in_file_order:
        group_order = np.random.default_rng(seed_for(seed, "learning")).permutation(
            cases.groups.max() + 1
        )
        order = np.argsort(group_order[cases.groups], kind="stable")
    train, rest = order[:pool], order[pool:]
    # Not even the paper's protocol may test a patient who is in the pool.
    rest = rest[~np.isin(cases.groups[rest], cases.groups[train])]
    if len(rest) < test:
        raise RoughdxError(
            f"learning_curve: a pool of {pool} leaves {len(rest)} of {len(order)} cases to test, "
            f"not {test}. Lower learning_curve.pool or learning_curve.test."
        )
    return Split(1, 1, train, rest[:test])


def predict_by_size(
    build: Callable[[str], Any],
    cases: Cases,
    pool_split: Split,
    sizes: Iterable[int],
    draws: int,
    seed: int,
) -> pl.DataFrame:
    """Predict the test cases from random training sets of each size.

    The column `repeat` numbers the draws, which are the same for all models.
    """
    frames = []
    for size in sizes:
        rng = np.random.default_rng(seed_for(seed, "learning", size))
        for draw in range(1, draws + 1):
            split = Split(
                draw, 1, np.sort(rng.choice(pool_split.train, size, replace=False)), pool_split.test
            )
            seen = np.unique(cases.y[split.train])
            if len(seen) == 1:  # A small draw can hold one class, and then that is all it knows.
                predicted = np.full(len(split.test), seen[0])
            else:
                model = fit_split(build(f"{size}.{draw}"), cases, split)
                predicted = model.predict(cases.X[split.test])
            frames.append(classes_on(cases, split, predicted, size=size))
    return pl.concat(frames)


@dataclass(frozen=True)
class PowerLaw:
    """accuracy = scale · size ^ exponent + limit"""

    scale: float
    exponent: float
    limit: float

    def __call__(self, sizes: np.ndarray) -> np.ndarray:
        return self.scale * sizes.astype(float) ** self.exponent + self.limit


def fit_power_law(sizes: np.ndarray, accuracies: np.ndarray) -> PowerLaw:
    """Fit by least squares over a grid of exponents, which cannot fail to converge.

    For a given exponent the scale and the limit have a closed form.
    """
    exponents = -np.arange(10, 50_001) / 10_000
    powers = sizes.astype(float) ** exponents[:, None]
    centred = powers - powers.mean(axis=1, keepdims=True)
    covariance = (centred * (accuracies - accuracies.mean())).sum(axis=1)
    scales = covariance / (centred**2).sum(axis=1)
    best = np.argmax(scales * covariance)
    limit = accuracies.mean() - scales[best] * powers[best].mean()
    return PowerLaw(float(scales[best]), float(exponents[best]), float(limit))
