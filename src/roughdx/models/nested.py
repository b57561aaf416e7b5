"""A model that makes its choices by cross-validation inside its own training rows."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from roughdx.evaluation.predictions import steady
from roughdx.evaluation.splits import deal
from roughdx.evaluation.thresholds import for_cost, for_sensitivity
from roughdx.models.weighting import best, blended


class Nested(ClassifierMixin, BaseEstimator):
    """Weigh `members`, set a threshold, and refit the members that have weight on all rows.

    `criterion` is "blend", or the score by which one member is picked. With two classes, one of
    `sensitivity` and `miss_cost` asks for a `threshold_`. The cost is least at `prevalence`, or
    else at that of the rows. Rows of one group share an inner fold.
    """

    def __init__(
        self,
        members: dict[str, Any],
        criterion: str = "brier",
        folds: int = 5,
        sensitivity: float | None = None,
        miss_cost: float | None = None,
        prevalence: float | None = None,
        random_state: int = 0,
    ):
        self.members = members
        self.criterion = criterion
        self.folds = folds
        self.sensitivity = sensitivity
        self.miss_cost = miss_cost
        self.prevalence = prevalence
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> Self:
        self.classes_, y = np.unique(y, return_inverse=True)
        fold = deal(y, groups, self.folds, self.random_state)
        scores = np.array([self._held_out(one, X, y, fold) for one in self.members.values()])
        weights = (
            blended(scores, y) if self.criterion == "blend" else best(scores, y, self.criterion)
        )
        self.weights_ = dict(zip(self.members, weights.tolist(), strict=True))
        self.threshold_ = self._threshold(y == 1, steady(_mix(weights, scores))[:, -1])
        self.fitted_ = {
            name: clone(one).fit(X, y) for name, one in self.members.items() if self.weights_[name]
        }
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        weights = [self.weights_[name] for name in self.fitted_]
        return _mix(weights, (steady(one.predict_proba(X)) for one in self.fitted_.values()))

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    @property
    def picked_(self) -> Any:
        """The one member that was picked. A blend has none."""
        return None if self.criterion == "blend" else next(iter(self.fitted_.values()))

    def _held_out(self, member: Any, X: np.ndarray, y: np.ndarray, fold: np.ndarray) -> np.ndarray:
        scores = np.zeros((len(y), len(self.classes_)))
        for test in fold == np.unique(fold)[:, None]:
            # A class of one patient is absent from the rows that are to predict that patient.
            seen = np.unique(y[~test])
            part = np.ones((test.sum(), len(seen)))
            if len(seen) > 1:
                part = clone(member).fit(X[~test], y[~test]).predict_proba(X[test])
            scores[np.ix_(test, seen)] = part
        if not np.isfinite(scores).all():
            raise ValueError("a model gave no probabilities in an inner fold: do inputs vary?")
        return steady(scores)

    def _threshold(self, positive: np.ndarray, score: np.ndarray) -> float | None:
        if self.sensitivity is not None:
            return for_sensitivity(positive, score, self.sensitivity)
        return (
            for_cost(positive, score, self.miss_cost, self.prevalence) if self.miss_cost else None
        )


def _mix(weights: Iterable[float], scores: Iterable[np.ndarray]) -> np.ndarray:
    """Term by term, because BLAS would add in an order of its own."""
    return np.asarray(sum(weight * one for weight, one in zip(weights, scores, strict=True)))
