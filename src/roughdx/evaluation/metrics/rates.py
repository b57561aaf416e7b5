"""Metrics from the confusion matrix: accuracy, sensitivity, specificity, precision and F1."""

from collections.abc import Callable
from typing import Any

import numpy as np

from roughdx.evaluation.metrics.metric import Metric, PredictionArrays, Rows


def per_class(counts: np.ndarray) -> dict[str, np.ndarray]:
    """The rates of each class against the rest.

    A class that is never predicted has no precision.
    """
    hits, actual, called = np.diag(counts), counts.sum(axis=1), counts.sum(axis=0)
    # Summed and not subtracted, so that rounding never takes a weighted rate beyond 0 or 1.
    is_other = ~np.eye(len(counts), dtype=bool)
    false_alarms = (counts * is_other).sum(axis=0)
    cleared = np.array([counts[others][:, others].sum() for others in is_other])
    with np.errstate(invalid="ignore"):
        return {
            "sensitivity": hits / actual,
            "specificity": cleared / (cleared + false_alarms),
            "precision": hits / called,
            "f1": 2 * hits / np.where(actual + called, actual + called, 1),
        }


def _mean(rate: str) -> Callable[[PredictionArrays], float]:
    return lambda arrays: per_class(arrays.counts)[rate][arrays.scored].mean()


def _influence(
    ratio: Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]],
) -> Callable[[PredictionArrays], np.ndarray]:
    """Make a rate's influence function, averaged over the scored classes.

    `ratio` gives each case's part in the rate's numerator and denominator, for one class.
    """
    return lambda arrays: np.mean(
        [arrays.influence(*ratio(arrays.truth == k, arrays.predicted == k)) for k in arrays.scored],
        axis=0,
    )


def _macro(function: str) -> Callable[[Any, PredictionArrays], float]:
    return lambda sklearn, arrays: getattr(sklearn, function)(
        arrays.truth,
        arrays.predicted,
        labels=list(arrays.scored),
        average=None,
        zero_division=np.nan,
        sample_weight=arrays.weights,
    ).mean()


def _of_two(rows: Rows) -> Rows:
    return lambda arrays: rows(arrays) if arrays.classes == 2 else None


def _everyone(arrays: PredictionArrays) -> np.ndarray:
    return np.ones(len(arrays.truth), dtype=bool)


ACCURACY = Metric(
    "accuracy",
    "Accuracy",
    "percent",
    "{correct} correct of {predictions} predictions.",
    measure=lambda arrays: arrays.mean(arrays.truth == arrays.predicted),
    influence=lambda arrays: arrays.influence(arrays.truth == arrays.predicted),
    check=lambda sklearn, arrays: sklearn.accuracy_score(
        arrays.truth, arrays.predicted, sample_weight=arrays.weights
    ),
    with_many=None,
    headline=True,
    share_of=_everyone,
)
SENSITIVITY = Metric(
    "sensitivity",
    "Sensitivity",
    "percent",
    "{found} found of {positives} predictions on {positive} cases.",
    measure=_mean("sensitivity"),
    influence=_influence(lambda positive, called: (positive & called, positive)),
    check=_macro("recall_score"),
    headline=True,
    share_of=_of_two(lambda arrays: arrays.truth == 1),
)
SPECIFICITY = Metric(
    "specificity",
    "Specificity",
    "percent",
    "{cleared} cleared of {negatives} predictions on other cases.",
    measure=_mean("specificity"),
    influence=_influence(lambda positive, called: (~positive & ~called, ~positive)),
    check=lambda sklearn, arrays: np.mean(
        [
            sklearn.recall_score(
                arrays.truth != k, arrays.predicted != k, sample_weight=arrays.weights
            )
            for k in arrays.scored
        ]
    ),
    headline=True,
    share_of=_of_two(lambda arrays: arrays.truth == 0),
    rests_on=lambda arrays: arrays.truth == 0 if arrays.classes == 2 else _everyone(arrays),
)
PRECISION = Metric(
    "precision",
    "Precision",
    "percent",
    "{found} right of {called} calls of {positive}.",
    measure=_mean("precision"),
    influence=_influence(lambda positive, called: (positive & called, called)),
    check=_macro("precision_score"),
    share_of=_of_two(lambda arrays: arrays.predicted == 1),
)
F1 = Metric(
    "f1",
    "F1",
    "number",
    "Twice {found} found, over {positives} positives + {called} calls.",
    measure=_mean("f1"),
    influence=_influence(lambda positive, called: (2 * (positive & called), 1 * positive + called)),
    check=_macro("f1_score"),
    rests_on=_of_two(lambda arrays: (arrays.truth == 1) | (arrays.predicted == 1)),
)
