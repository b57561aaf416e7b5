"""Naive Bayes on binned values, which assumes no shape for their distribution."""

from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from roughdx.internals import Interval
from roughdx.methods.rough.discretise import discretise, level_cuts
from roughdx.methods.validation import checked_weights, prediction_data, training_data


class BinnedBayes(ClassifierMixin, BaseEstimator):
    """A column of up to `levels` values keeps them. Any other gets as many bins of equal frequency.

    `pseudocount` is added to the count of every bin in every class.

    >>> BinnedBayes().fit([[1], [1], [5], [5], [9], [9]], [0, 0, 1, 1, 0, 0]).predict([[5.2]])
    array([1])
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "levels": [Interval(Integral, 2, None, closed="left")],
        "pseudocount": [Interval(Real, 0, None, closed="neither")],
    }

    def __init__(self, levels: int = 10, pseudocount: float = 1.0):
        self.levels = levels
        self.pseudocount = pseudocount

    def fit(self, X: ArrayLike, y: ArrayLike, row_weights: ArrayLike | None = None) -> Self:
        table, codes = training_data(self, X, y, allow_one_class=True)
        weights = checked_weights(row_weights, len(codes))
        sizes = np.bincount(codes, weights)
        self.cuts_ = level_cuts(table, self.levels)
        bins = np.array([len(cuts) + 1 for cuts in self.cuts_])
        self.starts_ = bins.cumsum() - bins
        places = (discretise(table, self.cuts_) + self.starts_) * len(sizes) + codes[:, None]
        cell_weights = None if row_weights is None else np.repeat(weights, len(bins))
        counts = np.bincount(places.ravel(), cell_weights, bins.sum() * len(sizes))
        counts = counts.reshape(-1, len(sizes))
        totals = sizes + self.pseudocount * np.repeat(bins, bins)[:, None]
        # A row for each bin of each column, and a column for each class.
        self.log_shares_ = np.log((counts + self.pseudocount) / totals)
        self.log_prior_ = np.log(sizes / sizes.sum())
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "classes_")
        table = prediction_data(self, X)
        places = discretise(table, self.cuts_) + self.starts_
        joint = np.array([shares[places].sum(axis=1) for shares in self.log_shares_.T]).T
        return softmax(joint + self.log_prior_, axis=1)

    def predict(self, X: ArrayLike) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]
