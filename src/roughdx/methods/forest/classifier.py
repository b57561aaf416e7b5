"""A random forest, without the cost for each tree that outweighs a small table's."""

from collections.abc import Iterator
from math import isqrt
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from roughdx.internals import Interval
from roughdx.methods.forest.trees import CHILD, COLUMN, add_votes, grow
from roughdx.methods.validation import checked_weights, prediction_data, training_data

# A tree's nodes, their cuts, and their shares of the classes.
Tree = tuple[np.ndarray, np.ndarray, np.ndarray]
# The chance that a bootstrap sample has a given row.
_IN_BOOTSTRAP = 0.632


class RandomForest(ClassifierMixin, BaseEstimator):
    """The method of scikit-learn's `RandomForestClassifier` at its defaults.

    Each of the `trees` is grown on a bootstrap sample, until its leaves are pure or a split would
    leave fewer than `leaf` distinct rows. A split chooses among the square root of the number of
    columns.

    Examples
    --------
    >>> X = np.arange(40.0)[:, None]
    >>> RandomForest().fit(X, X[:, 0] > 25).predict([[20], [30]]).tolist()
    [False, True]
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **{name: [Interval(Integral, 1, None, closed="left")] for name in ("trees", "leaf")},
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        trees: int = 100,
        leaf: int = 1,
        random_state: int | np.random.RandomState | None = None,
    ):
        self.trees = trees
        self.leaf = leaf
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, row_weights: ArrayLike | None = None) -> Self:
        table, labels = training_data(self, X, y, allow_one_class=True)
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        rows, width = table.shape
        seeds = rng.bit_generator.random_raw(self.trees)
        draws = (
            (np.bincount(rng.integers(rows, size=rows), minlength=rows) for _ in seeds)
            if row_weights is None
            else _thinned(labels, checked_weights(row_weights, rows), rng)
        )
        samples = zip(draws, seeds, strict=False)
        self.trees_ = list(grow_trees(table, labels, samples, isqrt(width), int(self.leaf)))
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "trees_")
        table = np.require(prediction_data(self, X), None, ["C", "W"])
        votes = np.zeros((len(table), len(self.classes_)))
        for tree in self.trees_:
            add_votes(table, *tree, votes)
        return votes / len(self.trees_)

    def predict(self, X: ArrayLike) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def votes(self) -> Iterator[tuple[int, list[np.ndarray]]]:
        """Each tree once for each class, with its columns, cuts, children, shares and leaves."""
        for nodes, cuts, shares in self.trees_:
            columns, left = nodes[:, [COLUMN, CHILD]].T.astype(int)
            for label, share in enumerate(shares.T):
                yield label, [columns, cuts, left, left + 1, share, left == 0]


def _thinned(
    labels: np.ndarray, weights: np.ndarray, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """Samples without end, each of which has a row with a chance in proportion to its weight.

    A leaf that is pure votes the same whatever its rows weigh, so weights must act by the draw.
    """
    heavy = max(np.quantile(weights[labels == label], 0.9) for label in np.unique(labels))
    chances = _IN_BOOTSTRAP * weights / heavy
    while True:
        if (drawn := rng.random(len(labels)) < chances).any():
            yield drawn * chances.clip(1)


def grow_trees(
    table: np.ndarray,
    labels: np.ndarray,
    samples: Iterator[tuple[np.ndarray, np.uint64]],
    tries: int,
    leaf: int,
) -> Iterator[Tree]:
    """Grow a tree for each of `samples`: how often each row was drawn, and a seed."""
    ranks, levels = np.empty(table.shape[::-1], np.uint32), np.empty(table.shape[::-1])
    for column, values in enumerate(table.T):
        distinct, ranks[column] = np.unique(values, return_inverse=True)
        levels[column, : len(distinct)] = distinct
    classes, highest, most_nodes = int(labels.max()) + 1, int(ranks.max()), 2 * len(table)
    bitmaps = (np.zeros(highest // span + 1, np.uint64) for span in (64, 64**2))
    room = np.zeros((highest + 1, classes + 1)), *bitmaps, np.zeros(classes)
    nodes, cuts = np.empty((most_nodes, 2), np.uint32), np.empty(most_nodes)
    shares = np.empty((most_nodes, classes))
    labels = labels.astype(np.uint32)
    for counts, seed in samples:
        sample = counts.astype(float), (counts > 0).nonzero()[0].astype(np.uint32)
        size = grow(ranks, levels, labels, *sample, tries, leaf, seed, room, nodes, cuts, shares)
        yield nodes[:size].copy(), cuts[:size].copy(), shares[:size].copy()
