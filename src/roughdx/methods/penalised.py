"""Any likelihood under a ridge penalty for each coefficient, and the choice of those penalties.

A penalty is given as the variance of a normal prior, which is infinite for a free coefficient.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.linalg import lapack

_ROUNDS, _UPDATES = 6, 2
# A group's variance is drawn to its family's, as if by this many well-determined coefficients.
_FAMILY_WEIGHT = 3.0
# A family's variance is drawn to its guess, as if by this many.
_GUESS_WEIGHT = 2.0


class Likelihood(Protocol):
    """A convex negative log likelihood."""

    def loss(self, coefficients: np.ndarray) -> float: ...

    def derivatives(self, coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The loss's gradient and its matrix of second derivatives."""


@dataclass(frozen=True)
class Hierarchy:
    """Coefficients share a variance within a group, and the groups of a family have similar ones.

    `groups` has each coefficient's group, or -1 if it is free. `families` has each group's family,
    and `guesses` has each family's variance before any row is seen.
    """

    groups: np.ndarray
    families: np.ndarray
    guesses: np.ndarray


def fit_penalised(
    likelihood: Likelihood, variances: np.ndarray, start: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The coefficients of least penalised loss, and their posterior covariance.

    Newton's method converges so tightly that BLAS leaves no mark on a result that is rounded.
    """
    coefficients = start
    for _ in range(100):
        gradient, curvature = likelihood.derivatives(coefficients)
        covariance = _posterior(curvature, variances)
        gradient = gradient + coefficients / variances
        step = covariance @ gradient
        coefficients = _descend(likelihood, variances, coefficients, step)
        if step @ gradient < 1e-12:
            break
    return coefficients, covariance


def penalties_by_evidence(
    likelihood: Likelihood, hierarchy: Hierarchy, start: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each coefficient's variance, its effective degrees of freedom, and a start for the fit.

    The variances are those under which the rows are likeliest, by Laplace's approximation. This is
    the update of MacKay, and of Fellner and Schall: a variance is a sum of squares over its degrees
    of freedom. It needs no inner folds. The number of updates is fixed, so that no rounding error
    can change it.
    """
    is_held, families = hierarchy.groups >= 0, hierarchy.families
    groups, guesses = hierarchy.groups[is_held], hierarchy.guesses
    variances, coefficients, factors = np.full(len(start), np.inf), start, np.ones(len(families))
    variances[is_held] = guesses[families][groups]
    for _ in range(_ROUNDS):
        gradient, curvature = likelihood.derivatives(coefficients)
        pull, covariance = curvature @ coefficients - gradient, _posterior(curvature, variances)
        for _ in range(_UPDATES):
            squares = np.bincount(groups, (covariance @ pull)[is_held] ** 2, len(families))
            spent = np.bincount(groups, _freedom(covariance, variances)[is_held], len(families))
            shared = np.bincount(families, squares / factors, len(guesses))
            shared = shared + _GUESS_WEIGHT * guesses
            shared /= np.bincount(families, spent, len(guesses)) + _GUESS_WEIGHT
            factors = (squares / shared[families] + _FAMILY_WEIGHT) / (spent + _FAMILY_WEIGHT)
            variances[is_held] = (shared[families] * factors)[groups]
            covariance = _posterior(curvature, variances)
        step = coefficients - covariance @ pull
        coefficients = _descend(likelihood, variances, coefficients, step)
    return variances, _freedom(covariance, variances), coefficients


def _freedom(covariance: np.ndarray, variances: np.ndarray) -> np.ndarray:
    return 1 - covariance.diagonal() / variances


def _penalised(likelihood: Likelihood, variances: np.ndarray, coefficients: np.ndarray) -> float:
    return likelihood.loss(coefficients) + float(coefficients @ (coefficients / variances)) / 2


def _posterior(curvature: np.ndarray, variances: np.ndarray) -> np.ndarray:
    # This much damping outweighs rounding where terms are collinear, and moves no solution.
    damping = 1e-13 * (1 + curvature.diagonal().max())
    factor, failed = lapack.dpotrf(curvature + np.diag(1 / variances + damping))
    if failed:
        raise ValueError("A regression got inputs too large to compute with")
    upper = lapack.dpotri(factor)[0]
    return upper + upper.T - np.diag(upper.diagonal())


def _descend(
    likelihood: Likelihood, variances: np.ndarray, coefficients: np.ndarray, step: np.ndarray
) -> np.ndarray:
    """Take the step, halved until it does not raise the penalised loss."""
    before = _penalised(likelihood, variances, coefficients)
    for halvings in range(40):
        tried = coefficients - step / 2**halvings
        if _penalised(likelihood, variances, tried) <= before + 1e-9 * (1 + before):
            return tried
    return coefficients
