"""Penalised logistic regression by Newton's method, for the many small fits of a search.

scikit-learn's checks take longer than such a fit does. It converges so tightly that the last bits
of BLAS leave no mark on a result that is rounded.
"""

import numpy as np
from scipy.special import expit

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

    The first column of `design` is ones. `targets` may be shares. Leading axes are separate
    problems, which are solved side by side.

    >>> fit_ridge(np.array([[1.0, 0], [1, 1]]), np.array([0.5, 0.8]), 1e-9)[0].round(3) + 0
    array([0.   , 1.386])
    """
    held = np.full(design.shape[-1], penalty, dtype=float)
    held[0] = FREE
    across, held_curvature = design.swapaxes(-1, -2), np.diag(held)

    def measured(coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        odds = (design @ coefficients[..., None])[..., 0]
        losses = weights * (np.log1p(np.exp(-np.abs(odds))) + np.maximum(odds, 0) - targets * odds)
        return odds, losses.sum(axis=-1) + (held * coefficients**2).sum(axis=-1) / 2

    shape = np.broadcast_shapes(design.shape[:-2], targets.shape[:-1])
    coefficients = np.zeros((*shape, len(held))) + (0 if start is None else start)
    odds, loss = measured(coefficients)
    for _ in range(100):
        chance = expit(odds)
        slope = (across @ (weights * (chance - targets))[..., None])[..., 0] + held * coefficients
        # BLAS works out only half of a matrix times its own transpose.
        scaled = design * np.sqrt(weights * chance * (1 - chance))[..., None]
        curvature = scaled.swapaxes(-1, -2) @ scaled + held_curvature
        step, before = np.linalg.solve(curvature, slope[..., None])[..., 0], loss
        for _ in range(40):
            odds, loss = measured(coefficients - step)
            if not (worse := loss > before + 1e-9 * (1 + before)).any():
                break
            step = np.where(worse[..., None], step / 2, step)
        coefficients = coefficients - step
        if np.abs(step * slope).sum(axis=-1).max() < 1e-9:
            break
    return coefficients, loss, curvature


def with_ones(inputs: np.ndarray) -> np.ndarray:
    return np.concatenate([np.ones((*inputs.shape[:-1], 1)), inputs], axis=-1)
