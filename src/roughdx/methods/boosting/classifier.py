"""Histogram gradient boosting, without the cost for each tree that outweighs a small table's."""

from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from roughdx.internals import Interval
from roughdx.methods.boosting.trees import BIN, CHILD, COLUMN, LEAVES, add_outputs, grow, slopes
from roughdx.methods.numerics.exponential import logarithm
from roughdx.methods.rough.discretise import discretise, level_cuts
from roughdx.methods.validation import checked_weights, prediction_data, training_data


class BoostedTrees(ClassifierMixin, BaseEstimator):
    """The method of scikit-learn's `HistGradientBoostingClassifier`, with an L2 penalty of 1.

    Parameters
    ----------
    rounds, shrinkage : the trees for each output, and the share of each that is taken.
    depth, leaf : a tree's greatest depth, and the fewest rows in a leaf. It has at most 31 leaves.
    levels : the most bins for a column.
    sample : the share of the columns that each split may choose among.

    Examples
    --------
    >>> X = np.arange(40.0)[:, None]
    >>> BoostedTrees().fit(X, X[:, 0] > 25).predict([[20], [30]]).tolist()
    [False, True]
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **{
            name: [Interval(Integral, 1, None, closed="left")]
            for name in ("rounds", "depth", "leaf")
        },
        **{name: [Interval(Real, 0, 1, closed="right")] for name in ("shrinkage", "sample")},
        "levels": [Interval(Integral, 2, None, closed="left")],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        rounds: int = 50,
        shrinkage: float = 0.15,
        depth: int = 3,
        leaf: int = 10,
        levels: int = 63,
        sample: float = 1.0,
        random_state: int | np.random.RandomState | None = None,
    ):
        self.rounds = rounds
        self.shrinkage = shrinkage
        self.depth = depth
        self.leaf = leaf
        self.levels = levels
        self.sample = sample
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, row_weights: ArrayLike | None = None) -> Self:
        table, labels = training_data(self, X, y)
        weights = checked_weights(row_weights, len(labels))
        counts, totals = np.bincount(labels), np.bincount(labels, weights)
        cuts = level_cuts(table, self.levels)
        starts = np.cumsum([0, *(len(column_cuts) + 1 for column_cuts in cuts)])
        self.cuts_ = np.concatenate(
            [part for column_cuts in cuts for part in (column_cuts, [np.inf])]
        )
        codes = np.ascontiguousarray(discretise(table, cuts), np.uint32)
        codes += starts[:-1].astype(np.uint32)
        # Trees that nearly fit each row would undo the weights. So they grow on classes that weigh
        # as much as their rows, and the classes' true odds are put back in `start_`.
        weights = weights * (counts / totals)[labels]
        self.start_ = _log_odds(totals)
        outputs, leaves = len(self.start_), min(2 ** min(self.depth, 5), LEAVES)
        self.nodes_ = np.zeros((self.rounds * outputs, 2 * leaves - 1, 3), np.int32)
        self.values_ = np.zeros(self.nodes_.shape[:2])
        odds = np.tile(_log_odds(counts), (len(table), 1))
        pulls = np.empty((outputs, len(table), 2))
        slots, limits = np.empty((leaves, starts[-1], 3)), (int(self.depth), int(self.leaf))
        pull_weights = None if row_weights is None else np.c_[weights, weights]
        for tree, offered in enumerate(self._offers(table.shape[1])):
            if (output := tree % outputs) == 0:
                slopes(odds, labels, pulls)
                if pull_weights is not None:
                    pulls *= pull_weights
            outputs_to_fill = self.nodes_[tree], self.values_[tree], odds.ravel()[output::outputs]
            grow(
                codes,
                starts,
                pulls[output],
                offered,
                *limits,
                float(self.shrinkage),
                slots,
                *outputs_to_fill,
            )
        return self

    def _offers(self, width: int) -> Iterator[np.ndarray]:
        """For each tree, the columns that each of its nodes may split by."""
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        (trees, nodes), most = self.values_.shape, int(np.ceil(self.sample * width))
        step = max(100_000 // (nodes * width), 1)
        for done in range(0, trees, step):
            columns = np.tile(np.arange(width), (min(step, trees - done), nodes, 1))
            yield from (
                columns if most == width else rng.permuted(columns, axis=2)[..., :most].copy()
            )

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "nodes_")
        table = np.require(prediction_data(self, X), None, ["C", "W"])
        odds = np.tile(self.start_, (len(table), 1))
        nodes, cuts, values = (
            np.require(array, None, "W") for array in (self.nodes_, self.cuts_, self.values_)
        )
        add_outputs(table, nodes, cuts, values, odds)
        return softmax(np.c_[np.zeros(len(odds)), odds] if odds.shape[1] == 1 else odds, axis=1)

    def predict(self, X: ArrayLike) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def trees(self) -> Iterator[tuple[int, list[np.ndarray]]]:
        """Each tree's output, and its columns, cuts, children, values and leaves."""
        for at, (nodes, values) in enumerate(zip(self.nodes_, self.values_, strict=True)):
            size = nodes[:, CHILD].max() + 2 if nodes[0, CHILD] else 1
            columns, bins, left = nodes[:size, [COLUMN, BIN, CHILD]].T
            parts = [columns, self.cuts_[bins], left, left + 1, values[:size], left == 0]
            yield at % len(self.start_), parts


def _log_odds(sizes: np.ndarray) -> np.ndarray:
    logs = np.array([logarithm(float(size)) for size in sizes])
    return logs[1:] - logs[0] if len(logs) == 2 else logs - logs.mean()
