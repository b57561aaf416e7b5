"""Matthews' correlation coefficient."""

import numpy as np

from roughdx.evaluation.metrics.metric import Metric, PredictionArrays


def _correlation(arrays: PredictionArrays) -> float:
    counts = arrays.counts.astype(float)
    total, actual, called = counts.sum(), counts.sum(axis=1), counts.sum(axis=0)
    if min(np.count_nonzero(actual), np.count_nonzero(called)) < 2:
        return np.nan
    spread = np.sqrt((total**2 - (actual**2).sum()) * (total**2 - (called**2).sum()))
    covariance = np.trace(counts) * total - (actual * called).sum()
    return covariance / spread


def _influence(arrays: PredictionArrays) -> np.ndarray:
    """The derivative of the correlation by each case's cell of the confusion matrix."""
    counts, truth, call = arrays.counts.astype(float), arrays.truth, arrays.predicted
    total, actual, called = counts.sum(), counts.sum(axis=1), counts.sum(axis=0)
    of_truth, of_calls = total**2 - (actual**2).sum(), total**2 - (called**2).sum()
    covariance = np.trace(counts) + total * (truth == call) - called[truth] - actual[call]
    with np.errstate(all="ignore"):
        log_spread = (total - actual[truth]) / of_truth + (total - called[call]) / of_calls
        by_cell = covariance / np.sqrt(of_truth * of_calls) - _correlation(arrays) * log_spread
        return arrays.weights * by_cell


MCC = Metric(
    "mcc",
    "MCC",
    "number",
    "Matthews' correlation of true and predicted class.",
    measure=_correlation,
    influence=_influence,
    check=lambda sklearn, arrays: (
        sklearn.matthews_corrcoef(arrays.truth, arrays.predicted, sample_weight=arrays.weights)
        if np.ptp(arrays.predicted[arrays.weights > 0])
        else np.nan
    ),
    with_many=None,
    lowest=-1,
)
