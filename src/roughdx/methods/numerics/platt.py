"""Platt's sigmoid, which turns scores into probabilities.

Scores have one row for each class against the rest, and one column for each case. Two classes
share one row, that of the second.
"""

import numpy as np

from roughdx.methods.compiled import kernel
from roughdx.methods.numerics.exponential import decay
from roughdx.methods.numerics.scale import learn_scale


def memberships(codes: np.ndarray, classes: int) -> np.ndarray:
    """For each row of scores, which cases it should rate highly."""
    members = codes == np.arange(classes)[:, None]
    return members[1:] if classes == 2 else members


def fit_sigmoids(
    scores: np.ndarray, members: np.ndarray, weights: np.ndarray | None = None
) -> np.ndarray:
    """The slope and offset of the log odds, for each row of scores.

    The targets are (n + 1) / (n + 2) for n members and 1 / (m + 2) for m others, not 1 and 0, so
    the slope stays finite when the scores separate the classes.
    """
    sigmoids, counted = [], True if weights is None else weights > 0
    for values, member in zip(scores, members, strict=True):
        inside, outside = (member & counted).sum(), (~member & counted).sum()
        targets = np.where(member, (inside + 1) / (inside + 2), 1 / (outside + 2))
        sigmoids.append(fit_sigmoid(values, targets, weights))
    return np.array(sigmoids)


def fit_sigmoid(
    values: np.ndarray, targets: np.ndarray, weights: np.ndarray | None = None
) -> tuple[float, float]:
    """The slope and offset of a logistic regression on one variable."""
    (mean,), (scale,) = learn_scale(values[:, None])
    weights = np.ones(len(values)) if weights is None else np.array(weights, dtype=float)
    slope, offset = _newton((values - mean) / scale, targets, weights)
    return slope / scale, offset - slope / scale * mean


def probabilities(scores: np.ndarray, sigmoids: np.ndarray) -> np.ndarray:
    """Turn scores into probabilities, with a row for each case and a column for each class."""
    logits = sigmoids[:, :1] * scores + sigmoids[:, 1:]
    chances = np.array(np.vstack([-logits, logits]) if len(logits) == 1 else logits, order="C")
    _squash(chances.reshape(-1))
    # Unlike `sum`, `cumsum` adds in the same order however many cases there are.
    return (chances / chances.cumsum(axis=0)[-1]).T


@kernel
def _sigmoid(logit: float) -> float:
    odds = decay(abs(logit))
    return (1.0 if logit >= 0 else odds) / (1 + odds)


@kernel
def _squash(logits: np.ndarray) -> None:
    for i in range(len(logits)):
        logits[i] = _sigmoid(logits[i])


@kernel
def _newton(scores: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """Minimise the cross-entropy. Steps are judged by the gradient, which needs no logarithm."""
    slope = offset = slope_step = offset_step = 0.0
    least = np.inf
    for _ in range(200):
        by_slope = by_offset = mixed = 0.0
        slope_curve = offset_curve = 1e-12  # Constant scores have no curvature of their own.
        for i in range(len(scores)):
            chance = _sigmoid((slope + slope_step) * scores[i] + (offset + offset_step))
            miss, weight = weights[i] * (chance - targets[i]), weights[i] * chance * (1 - chance)
            by_slope += miss * scores[i]
            by_offset += miss
            slope_curve += weight * scores[i] * scores[i]
            mixed += weight * scores[i]
            offset_curve += weight
        gradient = by_slope * by_slope + by_offset * by_offset
        if not gradient < least:
            slope_step, offset_step = slope_step / 2, offset_step / 2
            continue
        slope, offset, least = slope + slope_step, offset + offset_step, gradient
        if gradient < 1e-22 * len(scores) * len(scores):
            break
        determinant = slope_curve * offset_curve - mixed * mixed
        slope_step = (mixed * by_offset - offset_curve * by_slope) / determinant
        offset_step = (mixed * by_slope - slope_curve * by_offset) / determinant
    return slope, offset
