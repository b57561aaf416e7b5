"""Probabilities from a score that someone else made."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import log_loss

from roughdx.methods.logistic import newton_logistic
from roughdx.methods.numerics.scale import learn_scale


class CalibratedScore(ClassifierMixin, BaseEstimator):
    """A logistic regression on the score, its logarithm or its log odds, whichever fits best.

    All three keep the score's order. The logarithm is for a score that is never negative, and the
    log odds for one from 0 to 1. A score of categories comes as indicators, and stays linear.

    >>> CalibratedScore().fit(np.c_[[1, 2, 4, 8, 16, 32, 999]], [0, 0, 1, 0, 1, 1, 1]).scale_name_
    'log'
    """

    def fit(self, X: np.ndarray, y: np.ndarray, row_weights: np.ndarray | None = None) -> Self:
        names = ["linear"]
        if X.shape[1] == 1 and X.min() >= 0 and len(np.unique(X)) > 2:
            names += ["log", "logit"] if X.max() <= 1 else ["log"]
        # The ends have no logarithm, and count as half as far out as the nearest value.
        self.least_ = X[X > 0].min(initial=X.max()) / 2
        self.most_ = (1 + X[X < 1].max(initial=0)) / 2
        best = min(names, key=lambda name: round(self._fit(name, X, y, row_weights), 9))
        self._fit(best, X, y, row_weights)
        self.classes_ = self.logistic_.classes_
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.logistic_.predict_proba((self._scaled(X) - self.mean_) / self.spread_)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def _fit(self, name: str, X: np.ndarray, y: np.ndarray, weights: np.ndarray | None) -> float:
        self.scale_name_ = name
        self.mean_, self.spread_ = learn_scale(scaled := self._scaled(X))
        self.logistic_ = newton_logistic(10)
        self.logistic_.fit((scaled - self.mean_) / self.spread_, y, sample_weight=weights)
        return float(log_loss(y, self.predict_proba(X), sample_weight=weights))

    def _scaled(self, X: np.ndarray) -> np.ndarray:
        if self.scale_name_ == "logit":
            kept = X.clip(self.least_, self.most_)
            return np.log(kept / (1 - kept))
        return np.log(X.clip(self.least_)) if self.scale_name_ == "log" else X
