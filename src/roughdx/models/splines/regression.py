"""What the logistic and the Cox regression with curves share."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from roughdx.models.splines.basis import Basis, Stated, learn_basis
from roughdx.models.splines.settings import MOST_BENT


class SplineRegression(ClassifierMixin, BaseEstimator):
    """A regression on a `Preparer`'s columns, which keep their gaps and their codes.

    `stated` has the knots, or "log", by column of the table. With None, the rows choose the curves.
    The larger `c` is, the weaker is the ridge penalty.

    `formula_` is the fitted equation over the prepared columns. `covariance_` is that of its
    weights, for each of its sums, and `largest_error_` the largest standard error of a
    standardised input.
    """

    def __init__(
        self, stated: Stated | None = None, categorical: tuple[int, ...] = (), c: float = 1.0
    ):
        self.stated = stated
        self.categorical = categorical
        self.c = c

    def read_from(self, preparer: Any) -> None:
        """Learn which column of the table each input is, and what fills its gaps."""
        self.columns_, self.fill_ = preparer.columns_.tolist(), preparer.typical_[preparer.columns_]

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def _basis(self, X: np.ndarray, patients: np.ndarray, outputs: int) -> Basis:
        place = {column: at for at, column in enumerate(self.columns_)}
        categorical = tuple(place[column] for column in self.categorical if column in place)
        stated = self.stated and {
            place[column]: curve for column, curve in self.stated.items() if column in place
        }
        return learn_basis(
            X, patients, self.fill_, categorical, stated, len(place) * outputs <= MOST_BENT
        )

    def _write_out(
        self, basis: Basis, starts: np.ndarray, slopes: np.ndarray, covariances: np.ndarray
    ) -> None:
        """Go from the fit's inputs to the terms. Each array has an entry for each sum."""
        weights = basis.mixing @ slopes.T
        terms = [
            replace(term, weights=term_weights)
            for term, term_weights in zip(basis.formula.terms, weights.tolist(), strict=True)
        ]
        intercepts = (starts - basis.centre @ weights).tolist()
        self.formula_ = replace(basis.formula, terms=terms, intercepts=intercepts)
        self.covariance_ = basis.mixing @ covariances @ basis.mixing.T


def design_effect(misses: np.ndarray, patients: np.ndarray) -> float:
    """How many rows are worth one independent row, as a patient's rows tend to share an outcome.

    `misses` has a line for each outcome, with the rows' residuals under a model of no attributes.
    """
    together = sum(np.square(np.bincount(patients, miss)).sum() for miss in misses)
    return max(1.0, together / (np.square(misses).sum() or 1))


def clustered(
    covariance: np.ndarray, row_gradients: np.ndarray, variances: np.ndarray, patients: np.ndarray
) -> np.ndarray:
    """The sandwich covariance, in which a patient's rows count as one."""
    count, pulls = len(np.unique(patients)), np.zeros((patients.max() + 1, len(variances)))
    np.add.at(pulls, patients, row_gradients)
    spread = pulls.T @ pulls * count / max(count - 1, 1) + np.diag(1 / variances)
    return covariance @ spread @ covariance
