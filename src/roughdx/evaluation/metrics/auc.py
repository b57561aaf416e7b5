"""The ROC curve, the area under it, and the precision-recall curve."""

import numpy as np

from roughdx.evaluation.metrics.metric import Metric, PredictionArrays, ratio_influence


def auc(positive: np.ndarray, score: np.ndarray) -> float:
    """The chance that a positive case outscores a negative one, ties counting half.

    >>> auc(np.array([False, False, True, True]), np.array([0.1, 0.4, 0.4, 0.8]))
    0.875
    """
    negatives, positives = np.sort(score[~positive]), score[positive]
    beaten = np.searchsorted(negatives, positives) + np.searchsorted(negatives, positives, "right")
    pairs = len(negatives) * len(positives)
    return float(beaten.sum() / (2 * pairs)) if pairs else np.nan


def auc_influence(positive: np.ndarray, score: np.ndarray) -> np.ndarray:
    """Each case's influence on the AUC, from DeLong's placement values."""

    def share_below(others: np.ndarray) -> np.ndarray:
        ordered = np.sort(score[others])
        twice = np.searchsorted(ordered, score) + np.searchsorted(ordered, score, "right")
        return twice / max(2 * len(ordered), 1)

    of_positives = ratio_influence(share_below(~positive) * positive, positive)
    return of_positives + ratio_influence((1 - share_below(positive)) * ~positive, ~positive)


def roc(arrays: PredictionArrays, false_positive_rates: np.ndarray) -> np.ndarray:
    """The sensitivity at each false positive rate. The curve runs straight across tied scores."""
    curves, scores = [], arrays.scores
    for label in arrays.scored:
        positive = arrays.truth == label
        levels, rank = np.unique(-scores[:, label], return_inverse=True)
        false_positives, true_positives = (
            np.r_[0, np.bincount(rank[side], minlength=len(levels)).cumsum()] / side.sum()
            for side in (~positive, positive)
        )
        curves.append(np.interp(false_positive_rates, false_positives, true_positives))
    return np.mean(curves, axis=0)


def specificity_at(positive: np.ndarray, score: np.ndarray, sensitivity: float) -> float:
    """The specificity at the highest threshold that reaches a sensitivity.

    >>> specificity_at(np.array([False, True, False, True]), np.array([0.1, 0.3, 0.6, 0.9]), 0.9)
    0.5
    """
    if positive.all() or not positive.any():
        return np.nan
    needed = int(np.ceil(round(sensitivity * positive.sum(), 9)))
    return float((score[~positive] < np.sort(score[positive])[-needed]).mean())


def precision_at(arrays: PredictionArrays, sensitivities: np.ndarray) -> np.ndarray:
    """The precision at the highest threshold that reaches each sensitivity."""
    curves = []
    for label in arrays.scored:
        positive, rank = (
            arrays.truth == label,
            np.unique(-arrays.scores[:, label], return_inverse=True)[1],
        )
        true_positives, called = np.bincount(rank, positive).cumsum(), np.bincount(rank).cumsum()
        curves.append(
            (true_positives / called)[
                np.searchsorted(true_positives / true_positives[-1], sensitivities - 1e-9)
            ]
        )
    return np.mean(curves, axis=0)


AUC = Metric(
    "auc",
    "AUC",
    "number",
    "The chance that a {positive} case outscores another case.",
    measure=lambda arrays: np.mean(
        [auc(arrays.truth == k, arrays.scores[:, k]) for k in arrays.scored]
    ),
    influence=lambda arrays: np.mean(
        [auc_influence(arrays.truth == k, arrays.scores[:, k]) for k in arrays.scored], axis=0
    ),
    check=lambda sklearn, arrays: np.mean(
        [sklearn.roc_auc_score(arrays.truth == k, arrays.scores[:, k]) for k in arrays.scored]
    ),
    headline=True,
    of_risks=True,
)
