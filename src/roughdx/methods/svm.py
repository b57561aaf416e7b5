"""A calibrated support vector machine. `python -m benchmarks baselines` shows what it saves."""

from numbers import Real
from typing import Any, ClassVar

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import StratifiedKFold
from sklearn.utils.validation import check_is_fitted

from roughdx.internals import Interval
from roughdx.methods.numerics.libsvm import Machine, solve
from roughdx.methods.numerics.platt import fit_sigmoids, memberships, probabilities
from roughdx.methods.numerics.rbf import decision_values, rbf, submatrix
from roughdx.methods.numerics.ridge import fit_ridge, with_ones
from roughdx.methods.validation import prediction_data, training_data

# Up to here the folds share one kernel matrix, of at most 32 MB. Past it libsvm computes its own.
SHARED_KERNEL_ROWS = 2000


class CalibratedSvm(ClassifierMixin, BaseEstimator):
    """An RBF support vector machine with Platt's probabilities, for classes of any size.

    `width` multiplies the kernel's squared width; at 1, gamma is one over the number of inputs.
    It equals `CalibratedClassifierCV(SVC(), ensemble=False)` on five shuffled folds, but is faster.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "c": [Interval(Real, 0, None, closed="neither")],
        "width": [Interval(Real, 0, None, closed="neither")],
        "random_state": ["random_state"],
    }

    def __init__(self, c: float = 1.0, width: float = 1.0, random_state: int | None = None):
        self.c = c
        self.width = width
        self.random_state = random_state

    def fit(
        self, X: np.ndarray, y: np.ndarray, row_weights: np.ndarray | None = None
    ) -> "CalibratedSvm":
        """`row_weights` count only in the sigmoid, which turns the machine's order into risks."""
        X, codes = training_data(self, X, y, allow_one_class=True)
        y, counts = self.classes_[codes], np.bincount(codes)
        gamma = 1 / (self.width * X.shape[1])
        gram = rbf(X, X, gamma) if len(X) <= SHARED_KERNEL_ROWS else None

        def train(rows: np.ndarray) -> tuple[Machine, np.ndarray]:
            inputs = X[rows] if gram is None else submatrix(gram, rows)
            kernel = "rbf" if gram is None else "precomputed"
            machine = solve(inputs, codes[rows], kernel, self.c, gamma)
            return machine, X[rows[machine.support_]]

        self.machine_, self.support_vectors_ = train(np.arange(len(X)))
        members = memberships(codes, len(counts))
        if counts.min() >= 2:
            folds = StratifiedKFold(
                min(5, counts.min()), shuffle=True, random_state=self.random_state
            )
            scores = np.empty(members.shape)
            for rows, held_out in folds.split(X, codes):
                scores[:, held_out] = decision_values(*train(rows), X[held_out])
        else:  # A class of one case cannot be held out.
            scores = decision_values(self.machine_, self.support_vectors_, X)
        self.sigmoids_ = (
            fit_sigmoids(scores, members)
            if row_weights is None
            else _weighted_sigmoids(scores, members, row_weights)
        )
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        check_is_fitted(self, "sigmoids_")
        X = prediction_data(self, X)
        scores = decision_values(self.machine_, self.support_vectors_, X)
        return probabilities(scores, self.sigmoids_)

    def predict(self, X: np.ndarray) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]


def _weighted_sigmoids(scores: np.ndarray, members: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each row of scores' slope and offset. A weak penalty keeps them finite."""
    lines = fit_ridge(with_ones(scores[..., None]), members, 0.1, weights)[0]
    return lines[:, ::-1].copy()
