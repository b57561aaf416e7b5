"""Intervals and paired tests that allow for overlapping training sets.

Nadeau and Bengio (2003), "Inference for the Generalization Error", Machine Learning 52.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, stdtr, stdtrit

from roughdx.evaluation.estimates import Estimate

LEVEL = 0.95
ALPHA = 0.05


@dataclass(frozen=True)
class Difference:
    value: float
    low: float
    high: float
    p: float


def corrected_variance(folds: np.ndarray, test_to_train: float) -> float:
    """Nadeau and Bengio's variance, with credit for the folds of one repeat only.

    Cases train each other, so two of them are often wrong together. Dealing the same cases again
    does not average that away.
    """
    one_fold = max(1 / len(folds), test_to_train / (1 + test_to_train))
    return float((one_fold + test_to_train) * folds.var(ddof=1))


def interval(estimate: Estimate, lowest: float = 0, highest: float = 1) -> tuple[float, float]:
    """Wilson's interval, for as many independent cases as the corrected variance is worth.

    That is never more than the cases there are, so perfect folds do not give a zero width.
    `lowest` and `highest` are the ends of the metric's scale.
    """
    span = highest - lowest
    share = (estimate.value - lowest) / span
    variance = corrected_variance(estimate.folds, estimate.test_to_train) / span**2
    spread = share * (1 - share)
    cases = min(estimate.cases, spread / variance) if variance > 0 < spread else estimate.cases
    pull = _quantile(len(estimate.folds)) ** 2 / cases
    reach = np.sqrt(pull * spread + pull**2 / 4)
    low, high = np.clip((share + pull / 2 + np.array([-reach, reach])) / (1 + pull), 0, 1)
    return float(lowest + span * min(low, share)), float(lowest + span * max(high, share))


def paired_test(value: float, gaps: np.ndarray, test_to_train: float, least: float) -> Difference:
    """The corrected resampled t-test on per-fold `gaps`, with a variance of at least `least`."""
    error = np.sqrt(max(corrected_variance(gaps, test_to_train), least))
    reach = float(_quantile(len(gaps)) * error)
    p = 2 * stdtr(len(gaps) - 1, -abs(value) / error) if error else float(value == 0)
    return Difference(value, value - reach, value + reach, float(p))


def difference(first: Estimate, second: Estimate) -> Difference:
    """How far one model's rate is above another's on the same folds."""
    gap = first.value - second.value
    # However alike the folds look, a gap made of a few cases is as uncertain as those few cases.
    least = abs(gap) * (1 - abs(gap)) / first.cases
    return paired_test(gap, first.folds - second.folds, first.test_to_train, least)


def holm(p_values: list[float]) -> list[float]:
    """Adjust for the number of comparisons.

    >>> holm([0.01, 0.04, 0.03])
    [0.03, 0.06, 0.06]
    """
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    return np.minimum(np.maximum.accumulate(scaled), 1)[np.argsort(order)].tolist()


def exact_interval(hits: int, cases: int) -> tuple[float, float]:
    """Clopper and Pearson's interval, for one test set of independent cases."""
    low = betaincinv(hits, cases - hits + 1, ALPHA / 2) if hits else 0
    high = betaincinv(hits + 1, cases - hits, 1 - ALPHA / 2) if hits < cases else 1
    return float(low), float(high)


def _quantile(folds: int) -> float:
    return float(stdtrit(folds - 1, 1 - ALPHA / 2))
