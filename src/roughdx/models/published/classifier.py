"""A classifier that works out a stated equation."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin

from roughdx.methods.survival.cause_specific import risk_by_horizon
from roughdx.models.formula import Formula


class PublishedEquation(ClassifierMixin, BaseEstimator):
    """`equation` is over the table's columns, and `formula_` is the same over the prepared ones.

    No outcome is read. The training rows give only the fill-in values that `equation` lacks.
    """

    def __init__(self, equation: Formula):
        self.equation = equation

    def read_from(self, preparer: Any) -> None:
        stated, columns = self.equation, preparer.columns_.tolist()
        fill = np.where(np.isnan(stated.fill), preparer.typical_, stated.fill)
        preparer.typical_ = fill  # Explanations compare a patient with these values.
        self.table_formula_ = replace(stated, fill=fill.tolist())
        self.formula_ = replace(
            stated,
            terms=[replace(term, column=columns.index(term.column)) for term in stated.terms],
            fill=fill[columns].tolist(),
            limits=[stated.limits[column] for column in columns],
        )

    def fit(self, X: np.ndarray, y: np.ndarray, follow_up: Any = None) -> Self:
        """Taking `follow_up` keeps the censored patients among the rows for the fill-in values."""
        self.classes_ = np.arange(2)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        sums, baseline = self.formula_.sums(X), self.formula_.baseline
        risk = risk_by_horizon(sums, np.array(baseline)) if baseline else expit(sums[:, 0])
        return np.c_[1 - risk, risk]

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.predict_proba(X).argmax(axis=1)
