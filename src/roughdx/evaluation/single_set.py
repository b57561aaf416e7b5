"""Intervals for one fitted model on one test set, whose rows may share patients."""

import numpy as np
from scipy.special import stdtrit

from roughdx.evaluation.comparison import ALPHA, exact_interval, wilson
from roughdx.evaluation.estimates import measure
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.metrics.brier import squared_errors
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.splits import strata

DRAWS = 1000


def intervals(made: Predictions, groups: np.ndarray, seed: int) -> dict[str, tuple[float, float]]:
    """Exact for a proportion, and from a bootstrap of patients for any other metric.

    The Brier score also depends on the mix of classes, which the bootstrap holds still, so its
    interval is from the patients' own errors.
    A metric that no draw moves, such as a perfect AUC, gets no interval: the bootstrap knows none.
    """
    draws = _bootstrap(made, groups, seed)
    found = {}
    for name, values in draws.items():
        defined = values[~np.isnan(values)]
        low, high = np.quantile(defined, [ALPHA / 2, 1 - ALPHA / 2]) if len(defined) else (0, 0)
        if low < high:
            found[name] = float(low), float(high)
    errors, patients = squared_errors(made.tested), np.unique(groups, return_inverse=True)[1]
    variance = ((np.bincount(patients, errors - errors.mean()) / len(errors)) ** 2).sum()
    count = patients.max() + 1
    found["brier"] = wilson(errors.mean(), variance, count, True, stdtrit(count - 1, 1 - ALPHA / 2))
    right = made.truth == made.predicted
    for name, metric in METRICS.items():
        if (rows := metric.share_of(made.tested)) is not None and rows.any():
            found[name] = _proportion(right[rows], groups[rows])
    return found


def _proportion(right: np.ndarray, groups: np.ndarray) -> tuple[float, float]:
    """Clopper and Pearson's. Rows that share patients count for what their variance says."""
    share, member = right.mean(), np.unique(groups, return_inverse=True)[1]
    patients = int(member.max()) + 1
    if patients == len(right):
        return exact_interval(int(right.sum()), len(right))
    variance = ((np.bincount(member, right - share) / len(right)) ** 2).sum()
    cases = min(share * (1 - share) / variance, len(right)) if variance > 1e-20 else patients
    return exact_interval(share * cases, cases)


def _bootstrap(made: Predictions, groups: np.ndarray, seed: int) -> dict[str, np.ndarray]:
    """Patients are drawn within their class, so that no draw lacks one."""
    member, sizes, classes = strata(made.truth, groups)
    rng, rows = np.random.default_rng(seed), np.arange(len(member))
    alike = [np.flatnonzero(classes == label) for label in np.unique(classes)]
    measured, tested = [], made.tested
    for _ in range(DRAWS):
        drawn = np.concatenate([rng.choice(patients, len(patients)) for patients in alike])
        times = np.bincount(drawn, minlength=len(sizes))[member]
        measured.append(measure(tested[np.repeat(rows, times)]))
    return {name: np.array([one[name] for one in measured]) for name in METRICS}
