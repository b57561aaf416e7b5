"""Penalised logistic regression by Newton's method, for the many small fits of a search.

scikit-learn's checks take longer than such a fit does. It converges so tightly that the last bits
of BLAS leave no mark on a result that is rounded.
"""

import math

import numpy as np

from roughdx.methods.compiled import kernel
from roughdx.methods.networks.cholesky import solve
from roughdx.methods.numerics.exponential import decay

# The intercept is all but free, and stays finite where the rows are of one class.
FREE = 1e-6


def fit_ridge(
    design: np.ndarray,
    targets: np.ndarray,
    penalty: float,
    weights: np.ndarray | float = 1,
    start: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The coefficients, the penalised log loss, and its curvature.

    The first column of `design` is ones. `targets` may be shares. A leading axis of `design`, or of
    `targets` and `weights`, holds separate problems.

    >>> fit_ridge(np.array([[1.0, 0], [1, 1]]), np.array([0.5, 0.8]), 1e-9)[0].round(3) + 0
    array([0.   , 1.386])
    """
    rows, width = design.shape[-2:]
    problems = design.shape[:-2] or targets.shape[:-1]
    designs = np.require(design, float, ["C", "W"]).reshape(math.prod(design.shape[:-2]), rows, -1)
    cases = np.empty((math.prod(problems), 2, rows))
    cases[:, 0], cases[:, 1] = targets, weights
    coefficients, losses = np.zeros((len(cases), width)), np.empty(len(cases))
    if start is not None:
        coefficients += start
    held, curvatures = np.full(width, float(penalty)), np.empty((len(cases), width, width))
    held[0] = FREE
    for at, problem in enumerate(cases):
        inputs = designs[at % len(designs)]
        losses[at] = _newton(inputs, problem, held, coefficients[at], curvatures[at])
    if problems:
        return coefficients, losses, curvatures
    return coefficients[0], losses[0], curvatures[0]


@kernel
def _loss(
    design: np.ndarray,
    cases: np.ndarray,
    held: np.ndarray,
    coefficients: np.ndarray,
    chances: np.ndarray,
) -> float:
    """Return the penalised log loss, and fill in each row's probability."""
    np.dot(design, coefficients, chances)
    loss = 0.0
    for row in range(len(design)):
        odds = chances[row]
        lesser = decay(abs(odds))
        loss += cases[1, row] * (math.log1p(lesser) + max(odds, 0.0) - cases[0, row] * odds)
        chances[row] = (1.0 if odds >= 0 else lesser) / (1 + lesser)
    for at in range(len(held)):
        loss += held[at] * coefficients[at] * coefficients[at] / 2
    return loss


@kernel
def _newton(
    design: np.ndarray,
    cases: np.ndarray,
    held: np.ndarray,
    coefficients: np.ndarray,
    curvature: np.ndarray,
) -> float:
    """Move `coefficients` to the least loss, and return it. `cases` has targets, then weights."""
    rows, width = design.shape
    chances, scaled = np.empty(rows), np.empty((rows, width))
    slope, step, tried = np.empty(width), np.empty(width), np.empty(width)
    loss = _loss(design, cases, held, coefficients, chances)
    for _ in range(100):
        for at in range(width):
            slope[at] = held[at] * coefficients[at]
        for row in range(rows):
            chance, weight = chances[row], cases[1, row]
            miss, spread = weight * (chance - cases[0, row]), weight * chance * (1 - chance)
            for at in range(width):
                slope[at] += miss * design[row, at]
                scaled[row, at] = spread * design[row, at]
        np.dot(scaled.T, design, curvature)
        largest = 0.0
        for at in range(width):
            curvature[at, at] += held[at]
            step[at], largest = slope[at], max(largest, curvature[at, at])
        # This much damping outweighs rounding where columns are collinear, and moves no solution.
        if not solve(curvature, 1e-14 * largest, step):
            raise ValueError("A logistic regression got inputs too large to compute with")
        before, length, promise = loss, 2.0, 0.0
        for _ in range(40):
            length /= 2
            for at in range(width):
                tried[at] = coefficients[at] - length * step[at]
            loss = _loss(design, cases, held, tried, chances)
            if loss <= before + 1e-9 * (1 + before):
                break
        for at in range(width):
            coefficients[at] = tried[at]
            promise += abs(length * step[at] * slope[at])
        if promise < 1e-9:
            break
    return loss


def with_ones(inputs: np.ndarray) -> np.ndarray:
    return np.concatenate([np.ones((*inputs.shape[:-1], 1)), inputs], axis=-1)
