"""Naive Bayes for tables that mix measurements with yes/no findings."""

from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.naive_bayes import BernoulliNB, GaussianNB
from sklearn.utils.validation import check_is_fitted, validate_data

from roughdx.internals import Interval


class MixedBayes(ClassifierMixin, BaseEstimator):
    """scikit-learn's `BernoulliNB` for columns of two values, and its `GaussianNB` for the others.

    A normal curve fitted to a rare finding has almost no width, and one such column then decides
    every case. `smoothing` is `GaussianNB`'s `var_smoothing`.

    >>> MixedBayes().fit([[0, 1.0], [0, 1.2], [1, 3.1], [1, 2.8]], [0, 0, 1, 1]).findings_
    array([0])
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "smoothing": [Interval(Real, 0, None, closed="neither")]
    }

    def __init__(self, smoothing: float = 1e-9):
        self.smoothing = smoothing

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._validate_params()
        table, labels = validate_data(self, X, y, dtype=np.float64)
        low, high = table.min(axis=0), table.max(axis=0)
        two_valued = ((table == low) | (table == high)).all(axis=0)
        self.measures_, findings = (
            np.flatnonzero(~two_valued),
            np.flatnonzero(two_valued & (low < high)),
        )
        # The two indicators of a category with two levels are one finding.
        differs = table[:, findings] != table[0, findings]
        self.findings_ = findings[np.sort(np.unique(differs, axis=1, return_index=True)[1])]
        self.middles_ = low[self.findings_] / 2 + high[self.findings_] / 2
        self.bernoulli_ = BernoulliNB().fit(self._present(table), labels)
        self.classes_, self.gaussian_ = self.bernoulli_.classes_, None
        if len(self.measures_):
            self.gaussian_ = GaussianNB(var_smoothing=self.smoothing).fit(
                table[:, self.measures_], labels
            )
        self.log_shares_ = self.bernoulli_.feature_log_prob_[:, 1:]
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "classes_")
        table = validate_data(self, X, dtype=np.float64, reset=False)
        if self.gaussian_ is None:
            joint = np.tile(self.bernoulli_.class_log_prior_, (len(table), 1))
        else:
            joint = self.gaussian_.predict_joint_log_proba(table[:, self.measures_])
        present = table[:, self.findings_] > self.middles_
        absent = np.log1p(-np.exp(self.log_shares_))
        return softmax(joint + present @ self.log_shares_.T + ~present @ absent.T, axis=1)

    def predict(self, X: ArrayLike) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _present(self, table: np.ndarray) -> np.ndarray:
        """After an empty column, since scikit-learn needs at least one."""
        return np.c_[np.zeros(len(table)), table[:, self.findings_] > self.middles_]
