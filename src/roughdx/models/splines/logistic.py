"""Logistic regression with curves."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from roughdx.methods.folds import group_codes
from roughdx.methods.multinomial import Multinomial
from roughdx.methods.numerics.ridge import with_ones
from roughdx.methods.penalised import fit_penalised, penalties_by_evidence
from roughdx.models.splines.basis import Basis, Stated, learn_basis
from roughdx.models.splines.settings import MOST_BENT


class SplineLogistic(ClassifierMixin, BaseEstimator):
    """A logistic regression on a `Preparer`'s columns, which keep their gaps and their codes.

    `stated` has the knots, or "log", by column of the table, and `c` is the inverse of the ridge
    penalty. With None, the rows choose the curves and their penalties, and `c` divides those.

    `formula_` is the fitted equation over the prepared columns. `covariance_` is that of its
    weights, for each class but the first, and `largest_error_` the largest standard error of a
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

    def fit(
        self,
        X: np.ndarray,
        y: np.ndarray,
        groups: np.ndarray | None = None,
        sample_weight: np.ndarray | None = None,
    ) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        if (outputs := len(self.classes_) - 1) < 1:
            raise ValueError("Training needs two classes or more, but y has one class")
        patients = group_codes(groups, len(X))
        weights = np.ones(len(X)) if sample_weight is None else np.asarray(sample_weight, float)
        basis = self._basis(X, patients, outputs)
        if self.stated is None:
            weights = weights / design_effect(codes, patients, weights)
        likelihood = Multinomial(with_ones(basis.inputs(X)), codes, weights)
        start = likelihood.start()
        if self.stated is None:
            searched = penalties_by_evidence(likelihood, basis.hierarchy(outputs, 1), start)
            chosen, freedom, near = (part.reshape(outputs, -1) for part in searched)
            kept = np.r_[True, basis.worth_keeping(freedom.sum(axis=0)[1:])]
            basis, likelihood.design = basis.keeping(kept[1:]), likelihood.design[:, kept]
            variances, start = chosen[:, kept].ravel(), near[:, kept].ravel()
        else:
            # As without splines, the penalty is on each class's coefficients if there are several.
            scale = 1.0 if outputs == 1 else 2.0
            variances = np.tile(np.r_[np.inf, np.full(len(basis.families), scale)], outputs)
        variances = variances * min(self.c, 1e8)
        coefficients, covariance = fit_penalised(likelihood, variances, start)
        if self.stated is not None and (count := len(np.unique(patients))) < len(X):
            pulls = np.zeros((patients.max() + 1, len(start)))
            np.add.at(pulls, patients, likelihood.row_gradients(coefficients))
            spread = pulls.T @ pulls * count / max(count - 1, 1) + np.diag(1 / variances)
            covariance = covariance @ spread @ covariance
        self._write_out(basis, likelihood.contrasts, coefficients, covariance)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return softmax(np.c_[np.zeros(len(X)), self.formula_.log_odds(X)], axis=1)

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
        self, basis: Basis, contrasts: np.ndarray, coefficients: np.ndarray, covariance: np.ndarray
    ) -> None:
        """Go from the fit's inputs and contrasts to the terms, and each class against the first."""
        against_first, outputs = (contrasts[:, 1:] - contrasts[:, :1]).T, len(contrasts)
        by_class = against_first @ coefficients.reshape(outputs, -1)
        weights = basis.mixing @ by_class[:, 1:].T
        terms = [
            replace(term, weights=term_weights)
            for term, term_weights in zip(basis.formula.terms, weights.tolist(), strict=True)
        ]
        intercepts = (by_class[:, 0] - basis.centre @ weights).tolist()
        self.formula_ = replace(basis.formula, terms=terms, intercepts=intercepts)
        blocks = covariance.reshape(by_class.shape * 2)[:, 1:, :, 1:]
        of_inputs = np.einsum("ka,aibj,kb->kij", against_first, blocks, against_first)
        self.covariance_ = basis.mixing @ of_inputs @ basis.mixing.T
        self.largest_error_ = float(np.sqrt(np.einsum("kii->ki", of_inputs).max(initial=0)))


def design_effect(codes: np.ndarray, patients: np.ndarray, weights: np.ndarray) -> float:
    """How many rows are worth one independent row, as a patient's rows tend to share a class."""
    members = np.arange(codes.max() + 1)[:, None] == codes
    misses = weights * (members - (members @ weights / weights.sum())[:, None])
    together = sum(np.square(np.bincount(patients, miss)).sum() for miss in misses)
    return max(1.0, together / np.square(misses).sum())
