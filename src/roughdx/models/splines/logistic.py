"""Logistic regression with curves."""

from typing import Self

import numpy as np
from scipy.special import softmax

from roughdx.methods.folds import group_codes
from roughdx.methods.multinomial import Multinomial
from roughdx.methods.numerics.ridge import with_ones
from roughdx.methods.penalised import fit_penalised, penalties_by_evidence
from roughdx.models.splines.regression import SplineRegression, clustered, design_effect


class SplineLogistic(SplineRegression):
    """A logistic regression, with a sum for each class but the first.

    With stated curves, `c` is the inverse of the ridge penalty. Otherwise the rows choose the
    penalties, and `c` divides those.
    """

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
            members = np.arange(outputs + 1)[:, None] == codes
            misses = weights * (members - (members @ weights / weights.sum())[:, None])
            weights = weights / design_effect(misses, patients)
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
        is_independent = len(np.unique(patients)) == len(X) and (weights == 1).all()
        if self.stated is not None and not is_independent:
            gradients = likelihood.row_gradients(coefficients)
            covariance = clustered(covariance, gradients, variances, patients)
        # Go from the fit's contrasts to each class against the first.
        against_first = (likelihood.contrasts[:, 1:] - likelihood.contrasts[:, :1]).T
        by_class = against_first @ coefficients.reshape(outputs, -1)
        blocks = covariance.reshape(by_class.shape * 2)[:, 1:, :, 1:]
        of_inputs = np.einsum("ka,aibj,kb->kij", against_first, blocks, against_first)
        self._write_out(basis, by_class[:, 0], by_class[:, 1:], of_inputs)
        self.largest_error_ = float(np.sqrt(np.einsum("kii->ki", of_inputs).max(initial=0)))
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return softmax(np.c_[np.zeros(len(X)), self.formula_.sums(X)], axis=1)
