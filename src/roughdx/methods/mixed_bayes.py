"""Naive Bayes for tables that mix measurements with yes/no findings."""

from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from roughdx.internals import Interval
from roughdx.methods.validation import checked_weights, prediction_data, training_data


class MixedBayes(ClassifierMixin, BaseEstimator):
    """As scikit-learn's `BernoulliNB` for columns of two values, and `GaussianNB` for others.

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

    def fit(self, X: ArrayLike, y: ArrayLike, row_weights: ArrayLike | None = None) -> Self:
        table, codes = training_data(self, X, y, allow_one_class=True)
        low, high = table.min(axis=0), table.max(axis=0)
        two_valued = ((table == low) | (table == high)).all(axis=0)
        self.measures_, findings = (
            np.flatnonzero(~two_valued),
            np.flatnonzero(two_valued & (low < high)),
        )
        # The two indicators of a category with two levels are one finding.
        differs = np.packbits(table[:, findings] != table[0, findings], axis=0).T
        firsts = {
            bytes(pattern): at for at, pattern in zip(findings[::-1], differs[::-1], strict=True)
        }
        self.findings_ = np.array(sorted(firsts.values()), dtype=int)
        self.middles_ = low[self.findings_] / 2 + high[self.findings_] / 2
        weights = checked_weights(row_weights, len(codes))
        sizes = np.bincount(codes, weights)
        measures, present = table[:, self.measures_], table[:, self.findings_] > self.middles_
        members = codes == np.arange(len(sizes))[:, None]
        self.class_prior_ = sizes / sizes.sum()

        def class_sums(values: np.ndarray) -> np.ndarray:
            weighted = values * weights[:, None]
            return np.array([weighted[in_class].sum(axis=0) for in_class in members])

        self.theta_ = class_sums(measures) / sizes[:, None]
        self.var_ = class_sums((measures - self.theta_[codes]) ** 2) / sizes[:, None]
        self.var_ += self.smoothing * measures.var(axis=0).max(initial=0)
        self.log_shares_ = np.log((class_sums(present) + 1) / (sizes[:, None] + 2))
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "classes_")
        table = prediction_data(self, X)
        measures, pairs = table[:, self.measures_], zip(self.theta_, self.var_, strict=True)
        gaps = np.array([((measures - mean) ** 2 / spread).sum(axis=1) for mean, spread in pairs]).T
        joint = np.log(self.class_prior_) - (gaps + np.log(2 * np.pi * self.var_).sum(axis=1)) / 2
        present = table[:, self.findings_] > self.middles_
        absent = np.log1p(-np.exp(self.log_shares_))
        return softmax(joint + present @ self.log_shares_.T + ~present @ absent.T, axis=1)

    def predict(self, X: ArrayLike) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]
