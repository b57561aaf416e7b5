"""Weights for models, from their held-out probabilities: an array of model, case and class."""

from collections.abc import Iterable

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.metrics.metric import PredictionArrays
from roughdx.models.training_rows import to_effective_size

# A probability counts as no smaller than this when its logarithm is taken.
LEAST = 1e-9
# How firmly a blend's weights are held to their starting values, in units of log likelihood.
FIRMNESS = 30.0


def best(
    scores: np.ndarray, y: np.ndarray, criterion: str, case_weights: np.ndarray | None = None
) -> np.ndarray:
    """All the weight goes to the best model, or to the first of several that tie."""
    metric = METRICS[criterion]

    def merit(probabilities: np.ndarray) -> float:
        calls = probabilities.argmax(axis=1)
        value = metric.measure(PredictionArrays(y, calls, probabilities, case_weights))
        return float(value if metric.higher_is_better else -value)

    return np.eye(len(scores))[np.round(list(map(merit, scores)), 12).argmax()]


def pooled(weights: Iterable[float], scores: Iterable[np.ndarray]) -> np.ndarray:
    """Blend probabilities by a weighted sum of their logarithms, added in a fixed order."""
    logs = sum(
        weight * np.log(probabilities.clip(LEAST))
        for weight, probabilities in zip(weights, scores, strict=True)
    )
    return softmax(np.asarray(logs), axis=1)


def blended(
    scores: np.ndarray, y: np.ndarray, start: np.ndarray, case_weights: np.ndarray | None = None
) -> np.ndarray:
    """The weights, none negative, with which `pooled` has the least log loss.

    They are held towards `start`, so a small table cannot move them far and a large one can.
    """
    logs, weights = np.log(scores.clip(LEAST)), start.astype(float)
    counts = np.ones(len(y)) if case_weights is None else to_effective_size(case_weights)
    rows, logs = np.arange(len(y)), logs * counts[:, None]
    truths = logs[:, rows, y].sum(axis=1)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        chances, away = pooled(weights, scores), weights - start
        value = (
            FIRMNESS / 2 * (away**2).sum() - (counts * np.log(chances[rows, y].clip(1e-300))).sum()
        )
        return value, (logs * chances).sum(axis=(1, 2)) - truths + FIRMNESS * away

    limits = {"bounds": [(0, None)] * len(start), "options": {"ftol": 1e-15, "gtol": 1e-8}}
    # Rounded, so that the last bits of a maths library leave no mark.
    return minimize(loss, weights, jac=True, method="L-BFGS-B", **limits).x.round(2)
