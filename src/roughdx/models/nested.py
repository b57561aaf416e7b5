"""A model that makes its choices by cross-validation inside its own training rows."""

import pickle
from collections.abc import Iterable
from copy import copy
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from roughdx.evaluation.outcome import Outcome
from roughdx.evaluation.predictions import round_probabilities
from roughdx.evaluation.splits import stratified_group_folds
from roughdx.evaluation.thresholds import called, for_cost, for_sensitivity
from roughdx.models.training_rows import TrainingRows
from roughdx.models.weighting import best, blended, pooled


class Nested(ClassifierMixin, BaseEstimator):
    """Weigh `members`, set a threshold, and refit the members that have weight on all rows.

    With `start`, which has a weight for each member, they are blended. Otherwise one is picked by
    the score `criterion`. With two classes, one of `sensitivity` and `miss_cost` asks for a
    `threshold_`, by which `predict` calls. The cost is least at `prevalence`, or else at that of
    the rows. Rows of one group share an inner fold.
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
        start: tuple[float, ...] = (),
    ):
        self.members = members
        self.criterion = criterion
        self.folds = folds
        self.sensitivity = sensitivity
        self.miss_cost = miss_cost
        self.prevalence = prevalence
        self.random_state = random_state
        self.start = start

    def fit(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray, outcome: Outcome | None = None
    ) -> Self:
        """The rows' `outcome` has any follow-up, and the censoring weights for every choice."""
        self.classes_, y = np.unique(y, return_inverse=True)
        rows, strata = (
            TrainingRows.of(X, y, groups, outcome),
            y if outcome is None else outcome.strata,
        )
        fold = stratified_group_folds(strata, groups, self.folds, self.random_state)
        scored = rows[rows.known]
        # A calibrated network has inner folds of its own, which can serve a blend.
        whole = _fitted(self.members if self.start else {}, rows)
        held_out = {
            name: member.held_out_ for name, member in whole.items() if member.held_out_ is not None
        }
        others = {name: member for name, member in self.members.items() if name not in held_out}
        held_out |= self._held_out(others, rows, fold)
        scores = [round_probabilities(held_out[name]) for name in self.members]
        self.pools_ = bool(self.start)
        stacked = np.array(scores)
        weights = (
            blended(stacked, scored.y, np.array(self.start), scored.weights)
            if self.start
            else best(stacked, scored.y, self.criterion, scored.weights)
        )
        self.weights_ = dict(zip(self.members, weights.tolist(), strict=True))
        kept = [name for name in self.members if self.weights_[name]] or [next(iter(self.members))]
        whole = whole or _fitted({name: self.members[name] for name in kept}, rows)
        self.fitted_ = {name: whole[name] for name in kept}
        mixed = self._mixed(
            member_scores
            for name, member_scores in zip(self.members, scores, strict=True)
            if name in kept
        )
        self.threshold_ = self._threshold(scored, round_probabilities(mixed)[:, -1])
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self._mixed(
            round_probabilities(member.predict_proba(X)) for member in self.fitted_.values()
        )

    def _mixed(self, scores: Iterable[np.ndarray]) -> np.ndarray:
        weights = [self.weights_[name] for name in self.fitted_]
        return pooled(weights, scores) if self.pools_ else next(iter(scores))

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[called(round_probabilities(self.predict_proba(X)), self.threshold_)]

    @property
    def picked_(self) -> Any:
        """The one member that was picked. A blend has none."""
        return None if self.pools_ else next(iter(self.fitted_.values()))

    def _held_out(
        self, members: dict[str, Any], rows: TrainingRows, fold: np.ndarray
    ) -> dict[str, np.ndarray]:
        """Each member's held-out probabilities, for the rows whose class is known."""
        X, y, scored_fold = rows.X[rows.known], rows.y[rows.known], fold[rows.known]
        scores = {name: np.zeros((len(y), len(self.classes_))) for name in members}
        for number in np.unique(scored_fold):
            test = scored_fold == number
            # A class of one patient is absent from the rows that are to predict that patient.
            seen = np.unique(y[~test])
            fitted = _fitted(members, rows[fold != number]) if len(seen) > 1 else {}
            for name, member_scores in scores.items():
                member_scores[np.ix_(test, seen)] = (
                    fitted[name].predict_proba(X[test]) if fitted else 1
                )
        if not all(np.isfinite(member_scores).all() for member_scores in scores.values()):
            raise ValueError("a model gave no probabilities in an inner fold: do inputs vary?")
        return scores

    def _threshold(self, scored: TrainingRows, score: np.ndarray) -> float | None:
        positive, weights = scored.y == 1, scored.weights
        if self.sensitivity is not None:
            return for_sensitivity(positive, score, self.sensitivity, weights)
        if self.miss_cost:
            return for_cost(positive, score, self.miss_cost, self.prevalence, weights)
        return None


def _fitted(members: dict[str, Any], rows: TrainingRows) -> dict[str, Any]:
    """Fit each member. Consecutive members that prepare the same rows alike share that work."""
    fitted, last = {}, None
    for name, member in members.items():
        seen = rows.seen_by(member.classifier)
        if (settings := (pickle.dumps(member.preparer), len(seen.y))) != last:
            (preparer, inputs), last, like = member.prepare(seen), settings, None
        # A copy, since another's classifier may change its inputs in place.
        fitted[name] = copy(member).fit_prepared(preparer, inputs.copy(), seen, like)
        like = fitted[name].classifier_
    return fitted
