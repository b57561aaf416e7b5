"""Weights for models, from their held-out probabilities: an array of model, case and class."""

import numpy as np

from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.metrics.metric import Tested

ROUNDS = 20


def best(scores: np.ndarray, y: np.ndarray, criterion: str) -> np.ndarray:
    """All the weight goes to the best model, or to the first of several that tie."""
    classes = scores.shape[2]

    def merit(one: np.ndarray) -> float:
        if metric := METRICS.get(criterion):
            value = metric.measure(Tested(y, one.argmax(axis=1), one))
            return float(value if metric.higher_is_better else -value)
        return -float(((one - np.eye(classes)[y]) ** 2).mean())

    return np.eye(len(scores))[np.round(list(map(merit, scores)), 12).argmax()]


def blended(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each round adds the model that most lowers the Brier score of the mean so far.

    Caruana and others (2004), "Ensemble Selection from Libraries of Models". A model can be
    added again, so its weight is its share of the rounds.
    """
    errors = (scores - np.eye(scores.shape[2])[y]).reshape(len(scores), -1)
    picks, total = np.zeros(len(scores)), np.zeros(errors.shape[1])
    for _ in range(ROUNDS):
        pick = np.round(((total + errors) ** 2).mean(axis=1), 12).argmin()
        picks[pick] += 1
        total += errors[pick]
    return picks / ROUNDS
