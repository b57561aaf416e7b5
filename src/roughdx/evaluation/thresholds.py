"""Choose and apply the threshold at or above which a score is called positive."""

import math

import numpy as np

from roughdx.evaluation.metrics.metric import kish_size, weights_or_ones
from roughdx.evaluation.predictions import Predictions

# What the facts say of calls that were made at a model's threshold.
AT_THRESHOLD = "its threshold"


def for_sensitivity(
    positive: np.ndarray, score: np.ndarray, sensitivity: float, weights: np.ndarray | None = None
) -> float:
    """The threshold at which the expected sensitivity on new cases is `sensitivity`.

    A new case falls below the k-th lowest of n with chance k / (n + 1). Between two ranks the
    threshold is interpolated, so that it does not jump from the folds' size to the whole table's.
    With too few positive cases for the first rank, it is the lowest of their scores. Weighted
    cases share out as many ranks as they are worth.

    >>> for_sensitivity(np.ones(19, dtype=bool), np.arange(1, 20) / 20, 0.9)
    0.1
    """
    weights = weights_or_ones(weights, len(score))
    counted = np.flatnonzero(positive & (weights > 0))
    counted = counted[np.argsort(score[counted], kind="stable")]
    scores, weights = score[counted], weights[counted]
    reached = weights.cumsum() * (kish_size(weights) / weights.sum())
    wanted = (reached[-1] + 1) * (1 - sensitivity)
    rank = round(float(np.interp(wanted, reached, np.arange(1, len(scores) + 1))), 9)
    low, high, fraction = scores[math.floor(rank) - 1], scores[math.ceil(rank) - 1], rank % 1
    # On a log scale, as low scores are spread, and without the bits in which CPUs differ.
    return float(np.clip(float(np.float32(low ** (1 - fraction) * high**fraction)), low, high))


def for_cost(
    positive: np.ndarray,
    score: np.ndarray,
    miss_cost: float,
    prevalence: float | None = None,
    weights: np.ndarray | None = None,
) -> float:
    """The threshold of least cost, where a false alarm costs 1.

    Of equally good ones, it is the nearest to 1 / (1 + `miss_cost`), which is the best threshold
    for calibrated probabilities.

    >>> for_cost(np.array([False, True, False, True]), np.array([0.1, 0.3, 0.6, 0.9]), 4)
    0.2
    """
    weights = weights_or_ones(weights, len(score))
    positive, score, weights = (values[weights > 0] for values in (positive, score, weights))
    if prevalence:  # Each positive case here then stands for more, or fewer, of those to come.
        miss_cost *= (
            prevalence / (1 - prevalence) * weights[~positive].sum() / weights[positive].sum()
        )
    levels, rank = np.unique(score, return_inverse=True)
    false_negatives, true_negatives = (
        np.r_[0, np.bincount(rank[side], weights[side], len(levels)).cumsum()]
        for side in (positive, ~positive)
    )
    # False alarms are the negatives less the true negatives; the constant moves no minimum.
    cost = np.round(miss_cost * false_negatives - true_negatives, 9)
    ideal = 1 / (1 + miss_cost)
    # Any threshold above one level, and up to the next, makes the same calls.
    nearest = np.clip(ideal, np.r_[0, np.nextafter(levels, 2)], np.r_[levels, 2])
    cheapest = nearest[cost == cost.min()]
    return float(cheapest[np.abs(cheapest - ideal).argmin()])


def has_threshold(predictions: Predictions) -> bool:
    """Whether the model chose a threshold, and does not just call the likeliest class."""
    return "threshold" in predictions.frame.columns


def call_rule(predictions: Predictions) -> str:
    """Name the rule by which the model calls a class, as the facts state it."""
    return AT_THRESHOLD if has_threshold(predictions) else "the likeliest class"


def called(scores: np.ndarray, threshold: float | np.ndarray | None) -> np.ndarray:
    """The class of each case: by the threshold if there is one, and otherwise the likeliest."""
    return scores.argmax(axis=1) if threshold is None else (scores[:, 1] >= threshold).astype(int)


def by_likeliest_class(predictions: Predictions) -> Predictions:
    """The same scores, called as if the model had no threshold."""
    if not has_threshold(predictions):
        return predictions
    frame = predictions.frame.drop("threshold")
    return Predictions(frame.with_columns(predicted=called(predictions.scores, None)))


def as_predicted(predictions: Predictions) -> Predictions:
    """Recompute the column `predicted` from the scores and any thresholds."""
    thresholds = predictions.frame["threshold"].to_numpy() if has_threshold(predictions) else None
    calls = called(predictions.scores, thresholds)
    return Predictions(predictions.frame.with_columns(predicted=calls))
