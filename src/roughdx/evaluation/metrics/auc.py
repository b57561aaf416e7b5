"""The ROC curve, the area under it, and the precision-recall curve."""

import numpy as np

from roughdx.evaluation.metrics.metric import (
    Metric,
    PredictionArrays,
    ratio_influence,
    weights_or_ones,
)


def _by_score(
    positive: np.ndarray, score: np.ndarray, weights: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each case's rank among the distinct scores, and the negatives and positives at each rank.

    The highest score has rank 0.
    """
    rank, weights = np.unique(-score, return_inverse=True)[1], weights_or_ones(weights, len(score))
    return rank, np.bincount(rank, weights * ~positive), np.bincount(rank, weights * positive)


def _share_above(counts: np.ndarray) -> np.ndarray:
    """The share of some cases that outscore each rank, ties counting half."""
    running = counts.cumsum()
    return (running - counts / 2) / (running[-1] or 1)


def auc(positive: np.ndarray, score: np.ndarray, weights: np.ndarray | None = None) -> float:
    """The chance that a positive case outscores a negative one, ties counting half.

    With censoring weights, it is the time-dependent AUC of cumulative cases and dynamic controls.

    >>> auc(np.array([False, False, True, True]), np.array([0.1, 0.4, 0.4, 0.8]))
    0.875
    """
    _, negatives, positives = _by_score(positive, score, weights)
    pairs = negatives.sum() * positives.sum()
    beaten = (negatives * (positives.cumsum() - positives / 2)).sum()
    return min(float(beaten / pairs), 1.0) if pairs else np.nan


def auc_influence(
    positive: np.ndarray, score: np.ndarray, weights: np.ndarray | None = None
) -> np.ndarray:
    """Each case's influence on the AUC, from DeLong's placement values."""
    weights = weights_or_ones(weights, len(score))
    rank, negatives, positives = _by_score(positive, score, weights)
    of_positives, of_negatives = (
        ratio_influence(placements[rank] * weights * side, weights * side)
        for placements, side in (
            (1 - _share_above(negatives), positive),
            (_share_above(positives), ~positive),
        )
    )
    return of_positives + of_negatives


def _reached(counts: np.ndarray) -> np.ndarray:
    """The share of some cases that score at least as high as each rank."""
    running = counts.cumsum()
    return running / running[-1]


def roc(arrays: PredictionArrays, false_positive_rates: np.ndarray) -> np.ndarray:
    """The sensitivity at each false positive rate. The curve runs straight across tied scores."""
    curves = []
    for label in arrays.scored:
        _, *sides = _by_score(arrays.truth == label, arrays.scores[:, label], arrays.weights)
        curves.append(np.interp(false_positive_rates, *(np.r_[0, _reached(at)] for at in sides)))
    return np.mean(curves, axis=0)


def specificity_at(
    positive: np.ndarray, score: np.ndarray, sensitivity: float, weights: np.ndarray | None = None
) -> float:
    """The specificity at the highest threshold that reaches a sensitivity.

    >>> specificity_at(np.array([False, True, False, True]), np.array([0.1, 0.3, 0.6, 0.9]), 0.9)
    0.5
    """
    _, negatives, positives = _by_score(positive, score, weights)
    if not (negatives.any() and positives.any()):
        return np.nan
    rank = np.searchsorted(_reached(positives), sensitivity - 1e-9)
    return float(negatives[rank + 1 :].sum() / negatives.sum())


def precision_at(arrays: PredictionArrays, sensitivities: np.ndarray) -> np.ndarray:
    """The precision at the highest threshold that reaches each sensitivity."""
    curves = []
    for label in arrays.scored:
        _, negatives, positives = _by_score(
            arrays.truth == label, arrays.scores[:, label], arrays.weights
        )
        ranks = np.searchsorted(_reached(positives), sensitivities - 1e-9)
        curves.append(positives.cumsum()[ranks] / (negatives + positives).cumsum()[ranks])
    return np.mean(curves, axis=0)


AUC = Metric(
    "auc",
    "AUC",
    "number",
    "The chance that a {positive} case outscores another case.",
    measure=lambda arrays: np.mean(
        [auc(arrays.truth == k, arrays.scores[:, k], arrays.weights) for k in arrays.scored]
    ),
    influence=lambda arrays: np.mean(
        [
            auc_influence(arrays.truth == k, arrays.scores[:, k], arrays.weights)
            for k in arrays.scored
        ],
        axis=0,
    ),
    check=lambda sklearn, arrays: np.mean(
        [
            sklearn.roc_auc_score(
                arrays.truth == k, arrays.scores[:, k], sample_weight=arrays.weights
            )
            for k in arrays.scored
        ]
    ),
    timed="The chance that a case with {positive} by the horizon outscores one without it.",
    headline=True,
    of_risks=True,
)
