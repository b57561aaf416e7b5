"""A few conditions with a few whole points each, and a table from their total to a risk."""

from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from roughdx.internals import Interval
from roughdx.methods.additive import Terms, chances, fit_by_evidence, promising, search_rows
from roughdx.methods.folds import group_codes
from roughdx.methods.limits import MOST_CONDITIONS
from roughdx.methods.numerics.ridge import fit_ridge, with_ones
from roughdx.methods.points.conditions import round_cuts
from roughdx.methods.points.search import choose, whole_points
from roughdx.methods.validation import checked_weights, prediction_data, training_data

# In a wider table the search reads the most promising ones.
SEARCH_COLUMNS = 60
# The smooth model's say in the targets halves at this many rows. In the search it has less say than
# in the risks, because the labels flatter a card that was chosen to fit them.
_HALVED_AT, _IN_SEARCH = 2_000, 0.6


class PointsClassifier(ClassifierMixin, BaseEstimator):
    """A bedside score for two classes.

    Cuts that are chosen on labels alone follow the noise of a small table. So a smooth additive
    model is fitted first, and the card is fitted to a mix of its risks and the labels.

    Parameters
    ----------
    conditions : the most conditions on the card.
    points : the most points for one condition.

    Attributes
    ----------
    columns_, cuts_, from_cut_ : each condition's column and cut, and whether it holds from the
        cut on or below it.
    points_ : what each condition adds to the total, largest first.
    risks_ : the probability of the second class, for each total from 0 on.

    Examples
    --------
    >>> age = np.arange(20.0, 90)
    >>> card = PointsClassifier(conditions=1).fit(age[:, None], age >= 55)
    >>> card.cuts_.tolist(), card.from_cut_.tolist(), card.points_.tolist()
    ([55.0], [True], [1])
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "conditions": [Interval(Integral, 1, MOST_CONDITIONS, closed="both")],
        "points": [Interval(Integral, 1, None, closed="left")],
    }

    def __init__(self, conditions: int = 5, points: int = 5):
        self.conditions = conditions
        self.points = points

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        row_weights: ArrayLike | None = None,
    ) -> Self:
        """`groups` tell which rows are one patient's, so that no cut singles out a few patients."""
        table, codes = training_data(self, X, y)
        rows = search_rows(codes)
        table, ill, patients = table[rows], codes[rows], group_codes(groups, len(codes))[rows]
        weights = checked_weights(row_weights, len(codes))[rows]
        offered, smooth = _smoothed(table, ill, patients, weights)
        pull = (smooth - ill) * _HALVED_AT / (_HALVED_AT + len(ill))
        targets = ill + _IN_SEARCH * pull
        each = [round_cuts(table[:, column], patients) for column in offered]
        columns, cuts = np.repeat(offered, list(map(len, each))), np.concatenate(each)
        met = table.T[columns] >= cuts[:, None]
        # Two conditions that divide the rows alike, as a category's two levels do, are one.
        patterns = map(bytes, np.packbits(met != met[:, :1], axis=1))
        distinct = sorted(
            {pattern: at for at, pattern in reversed(list(enumerate(patterns)))}.values()
        )
        columns, cuts, met = columns[distinct], cuts[distinct], met[distinct].astype(float)
        chosen = np.array(choose(met, targets, self.conditions, weights), dtype=int)
        signed = whole_points(met[chosen], targets, self.points, weights)
        order = np.lexsort((chosen, -np.abs(signed)))[: np.count_nonzero(signed)]
        self.columns_, self.cuts_ = columns[chosen[order]], cuts[chosen[order]]
        self.from_cut_, self.points_ = signed[order] > 0, np.abs(signed[order])
        line = fit_ridge(with_ones(self._totals(table)[:, None]), ill + pull, 1e-3, weights)[0]
        # To the digits that the card shows, so that the card is the model.
        risks = expit(line[0] + line[1] * np.arange(self.points_.sum() + 1))
        self.risks_ = risks.round(3).clip(0.001, 0.999)
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "risks_")
        risk = self.risks_[self._totals(prediction_data(self, X))]
        return np.c_[1 - risk, risk]

    def predict(self, X: ArrayLike) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    @property
    def inputs_read_(self) -> np.ndarray:
        return self.columns_

    def _totals(self, table: np.ndarray) -> np.ndarray:
        return ((table[:, self.columns_] >= self.cuts_) == self.from_cut_) @ self.points_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


def _smoothed(
    table: np.ndarray, ill: np.ndarray, patients: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The most promising columns, and each row's risk by an additive model of them."""
    offered = promising(table, ill, SEARCH_COLUMNS)
    terms = Terms.learn(table[:, offered])(table[:, offered])
    weights = weights / np.bincount(patients)[patients]
    return offered, chances(terms, fit_by_evidence(terms, ill, weights))
