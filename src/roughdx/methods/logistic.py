"""Logistic regression for two classes, without the checks that outweigh a small fit."""

from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin

from roughdx.methods.numerics.ridge import fit_ridge, with_ones

# Past this many inputs, factorising the Hessian takes far longer than conjugate gradients do.
WIDE = 200


def logistic_regression(c: float, classes: int, inputs: int) -> Any:
    """An unfitted ridge logistic regression, with the quickest solver for a table of this size."""
    if inputs > WIDE:
        return newton_logistic(c, "newton-cg")
    return NarrowLogistic(c) if classes == 2 else newton_logistic(c)


def newton_logistic(c: float, solver: str = "newton-cholesky", tol: float = 1e-10) -> Any:
    """scikit-learn's logistic regression, whose `C` is called `1 / alpha` from version 1.10.

    Newton's method converges so tightly that the BLAS library leaves no mark on the scores.
    """
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(solver=solver, tol=tol)
    return model.set_params(**{"alpha": 1 / c} if "alpha" in model.get_params() else {"C": c})


def inverse_penalty(model: Any) -> float:
    """The `c` of a model from `newton_logistic`, or of a `NarrowLogistic`."""
    return 1 / model.alpha if hasattr(model, "alpha") else model.C


class NarrowLogistic(ClassifierMixin, BaseEstimator):
    """A quick two-class `LogisticRegression(C)`, for inputs that a `Preparer` has checked."""

    def __init__(self, C: float = 1.0):
        self.C = C

    def start_from(self, fitted: "NarrowLogistic") -> None:
        """Start from a fit of the same rows. That saves steps, and leads to the same solution."""
        self.start_ = np.r_[fitted.intercept_, fitted.coef_[0]]

    def fit(self, X: np.ndarray, y: np.ndarray, row_weights: np.ndarray | float = 1) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) != 2:
            raise ValueError(f"Training needs two classes, but y has {len(self.classes_)}")
        # With no penalty at all, the indicators of a category would have no one solution.
        penalty, start = max(1 / self.C, 1e-8), getattr(self, "start_", None)
        coefficients = fit_ridge(with_ones(X), codes, penalty, row_weights, start)[0]
        self.intercept_, self.coef_ = coefficients[:1], coefficients[None, 1:]
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        odds = X @ self.coef_.T + self.intercept_
        return expit(np.hstack([-odds, odds]))

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
