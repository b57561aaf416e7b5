"""Naive Bayes on binned values, which assumes no shape for their distribution."""

from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.naive_bayes import CategoricalNB
from sklearn.utils.validation import check_is_fitted, validate_data

from roughdx.internals import Interval
from roughdx.methods.rough.discretise import cut_points, discretise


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

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._validate_params()
        table, labels = validate_data(self, X, y, dtype=np.float64)
        few = [at for at, column in enumerate(table.T) if len(np.unique(column)) <= self.levels]
        self.cuts_ = cut_points(table, "equal_frequency", self.levels, few)
        self.bayes_ = CategoricalNB(alpha=self.pseudocount)
        self.classes_ = self.bayes_.fit(discretise(table, self.cuts_), labels).classes_
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "classes_")
        table = validate_data(self, X, dtype=np.float64, reset=False)
        return self.bayes_.predict_proba(discretise(table, self.cuts_))

    def predict(self, X: ArrayLike) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]
