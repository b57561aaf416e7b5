"""Intervals and paired tests that allow for overlapping training sets.

They start from Nadeau and Bengio (2003), "Inference for the Generalization Error", Machine
Learning 52. docs/intervals.md has the reasons, and the coverage in simulation.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, stdtr, stdtrit

from roughdx.evaluation.estimates import Estimate

LEVEL = 0.95
ALPHA = 0.05
# How much of the spread between repeats is taken for cases that sway each other's predictions. A
# call flips where a risk only shifts, so the spread of calls overstates it.
SWAY_OF_RISKS, SWAY_OF_CALLS = 0.7, 0.3
SWAY_UNSEEN = 0.3  # What is assumed when there is one repeat.
# A score of risks is given the variance of this many more cases that are plainly right or wrong.
PRIOR_CASES = 0.5
# The least variance of a gap in a score of risks, as a share of that of the same gap in calls.
RISK_GAP = 0.25


@dataclass(frozen=True)
class Difference:
    value: float
    error: float
    freedom: int

    def ends(self, alpha: float = ALPHA) -> tuple[float, float]:
        reach = float(stdtrit(self.freedom, 1 - alpha / 2) * self.error)
        return self.value - reach, self.value + reach

    @property
    def low(self) -> float:
        return self.ends()[0]

    @property
    def high(self) -> float:
        return self.ends()[1]

    @property
    def p(self) -> float:
        if not self.error:
            return float(self.value == 0)
        return float(2 * stdtr(self.freedom, -abs(self.value) / self.error))


def variance(estimate: Estimate) -> float:
    """That of independent cases, and up to twice as much for a learner that is unstable.

    Cases train each other, so two of them are often wrong together. How far that goes shows in how
    the score moves when the same cases are dealt again.
    """
    others, known = 1 / estimate.test_to_train, ~np.isnan(estimate.folds)
    if known.sum() < 2 or not (spread := estimate.folds[known].var(ddof=1)):
        return float((estimate.mix**2).sum())
    repeats = estimate.folds.reshape(-1, round(others + 1))
    independent = spread / (repeats.shape[1] * known.mean())
    means = [np.nanmean(one) for one in repeats if not np.isnan(one).all()]
    credit = others * (SWAY_OF_RISKS if estimate.of_risks else SWAY_OF_CALLS)
    sway = credit * np.var(means, ddof=1) / independent if len(means) > 1 else SWAY_UNSEEN
    return float(independent * (1 + min(sway, 1)) + (estimate.mix**2).sum())


def interval(estimate: Estimate, lowest: float = 0, highest: float = 1) -> tuple[float, float]:
    """`lowest` and `highest` are the ends of the metric's scale."""
    # The variance of a share of calls is bounded by its cases, not just estimated from the folds.
    freedom = len(estimate.folds) - 1 if estimate.of_risks else np.inf
    span, quantile = highest - lowest, stdtrit(freedom, 1 - ALPHA / 2)
    share, scaled = (estimate.value - lowest) / span, variance(estimate) / span**2
    low, high = wilson(share, scaled, estimate.cases, estimate.of_risks, quantile)
    return lowest + span * low, lowest + span * high


def wilson(
    share: float, variance: float, cases: float, of_risks: bool, quantile: float
) -> tuple[float, float]:
    """Wilson's interval, for as many independent cases as the variance is worth.

    A share of calls is never worth more than the cases there are. A score of risks can be, but not
    on the word of a few cases. So perfect folds do not give an interval of no width.
    """
    spread = share * (1 - share)
    if of_risks:
        cases *= (cases * spread + PRIOR_CASES) / (cases**2 * variance + PRIOR_CASES)
    elif variance > 0 < spread:
        cases = min(cases, spread / variance)
    pull = quantile**2 / cases
    reach = np.sqrt(pull * spread + pull**2 / 4)
    low, high = np.clip((share + pull / 2 + np.array([-reach, reach])) / (1 + pull), 0, 1)
    return float(np.minimum(low, share)), float(np.maximum(high, share))


def difference(first: Estimate, second: Estimate) -> Difference:
    """How far one model's score is above another's on the same folds."""
    gap = first - second
    # However alike the folds look, a gap made of a few cases is as uncertain as those few cases.
    least = abs(gap.value * (1 - abs(gap.value))) / gap.cases * (RISK_GAP if gap.of_risks else 1)
    return Difference(gap.value, float(np.sqrt(max(variance(gap), least))), len(gap.folds) - 1)


def training_difference(gaps: np.ndarray, test_to_train: float) -> Difference:
    """Of a figure from each fold's training rows, with no credit for repeats."""
    weight = test_to_train / (1 + test_to_train) + test_to_train
    return Difference(gaps.mean(), float(np.sqrt(weight * gaps.var(ddof=1))), len(gaps) - 1)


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
