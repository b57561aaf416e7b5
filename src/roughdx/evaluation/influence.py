"""Figures for any set of tested cases, with intervals from each patient's influence on them.

The intervals are those of a fixed model: unlike the folds' spread, they exist for a part of the
cases. Each statistic is of one class against the rest, and gives its value and each case's part in
its error. The parts of one patient are added up, over rows and repeats, before they are squared.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, stdtrit

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.calibration import calibration_line, intercept, log_odds
from roughdx.evaluation.comparison import ALPHA, wilson
from roughdx.evaluation.estimates import cases_behind
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.metrics.metric import Tested
from roughdx.evaluation.predictions import Predictions

Parts = tuple[float, np.ndarray]


def _mean(values: np.ndarray, among: np.ndarray) -> Parts:
    mean = values[among].mean()
    return mean, (values - mean) * among / among.sum()


def _auc(ill: np.ndarray, called: np.ndarray, chance: np.ndarray) -> Parts:
    """By DeLong's placements: the share of the other class that each case is rightly beyond."""
    below = [
        sum(np.searchsorted(np.sort(chance[side]), chance, end) for end in ("left", "right"))
        / (2 * side.sum())
        for side in (~ill, ill)
    ]
    value, of_ill = _mean(below[0], ill)
    return value, of_ill + _mean(1 - below[1], ~ill)[1]


def _intercept(ill: np.ndarray, called: np.ndarray, chance: np.ndarray) -> Parts:
    shift = intercept(ill, chance)
    fitted = expit(log_odds(chance) + shift)
    return shift, (ill - fitted) / (fitted * (1 - fitted)).sum()


def _slope(ill: np.ndarray, called: np.ndarray, chance: np.ndarray) -> Parts:
    value, offset = calibration_line(ill, chance)
    odds = log_odds(chance)
    fitted = expit(value * odds + offset)
    weight = fitted * (1 - fitted)
    centred = odds - (weight * odds).sum() / weight.sum()
    return value, centred * (ill - fitted) / (weight * centred**2).sum()


STATISTICS: dict[str, Callable[[np.ndarray, np.ndarray, np.ndarray], Parts]] = {
    "auc": _auc,
    "brier": lambda ill, called, chance: _mean((chance - ill) ** 2, ill | ~ill),
    "sensitivity": lambda ill, called, chance: _mean(called * 1.0, ill),
    "specificity": lambda ill, called, chance: _mean(~called * 1.0, ~ill),
    "slope": _slope,
    "intercept": _intercept,
}


@dataclass(frozen=True)
class Figure:
    value: float
    low: float
    high: float


def figures(
    made: Predictions, cases: Cases, names: Iterable[str], labels: Iterable[int]
) -> dict[str, Figure]:
    """Each statistic within a repeat, as the mean over repeats and over these classes."""
    patients = cases.groups[cases.positions(made.frame["row"].to_numpy())]
    ids, patients = np.unique(patients, return_inverse=True)
    repeat, tested, behind = made.frame["repeat"].to_numpy(), made.tested, cases_behind(made, cases)
    pieces = [(repeat == one, label) for label in labels for one in np.unique(repeat)]
    quantile, found = stdtrit(len(ids) - 1, 1 - ALPHA / 2), {}
    for name in names:
        value, sums = 0.0, np.zeros(len(ids))
        for lines, label in pieces:
            own, parts = _of_class(name, tested[lines], label)
            value += own / len(pieces)
            sums += np.bincount(patients[lines], parts, len(ids)) / len(pieces)
        variance = (sums**2).sum() * len(ids) / max(len(ids) - 1, 1)
        ends = value + quantile * np.sqrt(variance) * np.array([-1, 1])
        if metric := METRICS.get(name):
            share = min(value, 1)
            ends = np.array(wilson(share, variance, behind[name], metric.of_risks, quantile))
        found[name] = Figure(value, *ends)
    return found


def _of_class(name: str, tested: Tested, label: int) -> Parts:
    with np.errstate(all="ignore"):
        return STATISTICS[name](
            tested.truth == label, tested.predicted == label, tested.scores[:, label]
        )
