"""A classifier together with everything that must be learnt from its training rows alone."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.preprocessing import StandardScaler


def typical_values(X: np.ndarray, categorical: tuple[int, ...]) -> np.ndarray:
    """What fills a missing cell: the column's median, or its commonest level."""
    typical = np.zeros(X.shape[1])
    for column, values in enumerate(X.T):
        known = values[~np.isnan(values)]
        if len(known) and column in categorical:
            typical[column] = np.bincount(known.astype(int)).argmax()
        elif len(known):
            typical[column] = np.median(known)
    return typical


def impute(X: np.ndarray, categorical: tuple[int, ...]) -> np.ndarray:
    return np.where(np.isnan(X), typical_values(X, categorical), X)


class Diagnoser(ClassifierMixin, BaseEstimator):
    """Impute, keep a reduct, code categories as indicators, standardise, and classify.

    The reduct is found by `selector`, or given as `reduct` when it was already found on the same
    training rows. With neither, all columns are kept.
    """

    def __init__(
        self,
        classifier: Any,
        categorical: tuple[int, ...] = (),
        selector: Any = None,
        reduct: list[int] | None = None,
    ):
        self.classifier = classifier
        self.categorical = categorical
        self.selector = selector
        self.reduct = reduct

    def fit(self, X: np.ndarray, y: np.ndarray) -> "Diagnoser":
        self.typical_ = typical_values(X, self.categorical)
        filled = np.where(np.isnan(X), self.typical_, X)
        kept = self.reduct or range(X.shape[1])
        if self.selector is not None:
            kept = clone(self.selector).fit(filled, y).get_support(indices=True).tolist()
        # Each input is a column's value (level NaN), or the indicator of one of its levels.
        inputs = [
            (column, level) for column in kept for level in self._levels(filled[:, column], column)
        ]
        self.columns_ = np.array([column for column, _ in inputs])
        self.levels_ = np.array([level for _, level in inputs])
        coded = self._code(X)
        self.scaler_ = StandardScaler().fit(coded)
        self.classifier_ = clone(self.classifier).fit(self.scaler_.transform(coded), y)
        self.classes_ = self.classifier_.classes_
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.classifier_.predict_proba(self.scaler_.transform(self._code(X)))

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def _levels(self, values: np.ndarray, column: int) -> np.ndarray:
        return np.unique(values) if column in self.categorical else np.array([np.nan])

    def _code(self, X: np.ndarray) -> np.ndarray:
        values = X[:, self.columns_]
        values = np.where(np.isnan(values), self.typical_[self.columns_], values)
        return np.where(np.isnan(self.levels_), values, values == self.levels_)
