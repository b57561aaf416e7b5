"""Scores and intervals for one set of tested cases: an external set, a site or a subgroup.

They take the fitted models as given, so their only uncertainty is the variance between patients.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.calibration import (
    Linearized,
    linearized_intercept,
    linearized_observed_expected,
    linearized_slope,
)
from roughdx.evaluation.comparison import (
    Difference,
    exact_interval,
    interval,
    patient_variance,
    variance,
)
from roughdx.evaluation.estimates import Estimate, over_repeats, patient_codes, single_set_estimates
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.metrics.metric import PredictionArrays
from roughdx.evaluation.predictions import Predictions

# What is reported of a subgroup or a site.
STATISTICS = ("auc", "brier", "sensitivity", "specificity", "slope", "intercept")

_CALIBRATION: dict[str, Callable[..., Linearized]] = {
    "slope": partial(linearized_slope, jackknife=True),
    "intercept": linearized_intercept,
    "observed_expected": linearized_observed_expected,
}


@dataclass(frozen=True)
class Figure:
    value: float
    low: float
    high: float


def figures(
    predictions: Predictions, cases: Cases, names: Iterable[str], labels: Iterable[int] = ()
) -> dict[str, Figure]:
    """Each named metric, or calibration statistic, as its mean over the repeats.

    Calibration is of each class in `labels` against the rest, and then the mean over them.
    """
    names, labels, patients = list(names), list(labels), patient_codes(predictions, cases)
    metrics = {name: METRICS[name] for name in names if name in METRICS}
    estimated, by_name = single_set_estimates(predictions, cases, metrics), {}
    for name in names:
        if name in metrics:
            ends = _metric_interval(name, estimated[name], predictions, patients)
            by_name[name] = Figure(estimated[name].value, *ends)
            continue
        statistic = partial(_mean_over_classes, _CALIBRATION[name], labels)
        _, repeats, influence = over_repeats(predictions, patients, statistic)
        error = np.sqrt(patient_variance(influence))
        value = float(repeats.mean())
        if name == "observed_expected":
            # On the log scale, so that the interval of a ratio stays above zero.
            low, high = Difference(0, error / value, len(influence) - 1).ends()
            by_name[name] = Figure(value, value * np.exp(low), value * np.exp(high))
        else:
            by_name[name] = Figure(value, *Difference(value, error, len(influence) - 1).ends())
    return by_name


def _mean_over_classes(
    statistic: Callable[[np.ndarray, np.ndarray, np.ndarray], Linearized],
    labels: list[int],
    arrays: PredictionArrays,
) -> Linearized:
    values, influences = zip(
        *(
            statistic(arrays.truth == label, arrays.scores[:, label], arrays.weights)
            for label in labels
        ),
        strict=True,
    )
    return float(np.mean(values)), np.mean(influences, axis=0)


def _metric_interval(
    name: str, estimate: Estimate, predictions: Predictions, patients: np.ndarray
) -> tuple[float, float]:
    """A metric's interval: Clopper and Pearson's for a proportion, and otherwise Wilson's."""
    metric = METRICS[name]
    lines = metric.share_of(predictions.arrays)
    if lines is None or np.isnan(estimate.value):
        return interval(estimate, metric.lowest, metric.highest)
    share, size = estimate.value, estimate.cases
    lines = lines & (predictions.weights > 0)
    rows = predictions.frame["row"].filter(lines).n_unique()
    # Rows that share patients, or differ in weight, count for what their variance says, if they
    # vary at all.
    are_unequal = len(np.unique(patients[lines])) < rows or np.ptp(predictions.weights[lines]) > 0
    if are_unequal and variance(estimate) > 1e-20:
        size = min(share * (1 - share) / variance(estimate), rows)
    return exact_interval(share * size, size)
