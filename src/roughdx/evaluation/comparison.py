"""Intervals and paired tests from the variance between patients.

docs/intervals.md has the reasons, and the coverage in simulation.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, stdtr, stdtrit

from roughdx.evaluation.estimates import Estimate

LEVEL = 0.95
ALPHA = 0.05
# How much of the variance between repeats is taken for patients who sway each other's predictions.
# A call flips where a risk only shifts, so the variance of calls overstates it.
INSTABILITY_OF_RISKS, INSTABILITY_OF_CALLS = 0.5, 0.3
# That allowance as a multiple of the variance between patients: at most, and with one repeat.
MOST_INSTABILITY, UNSEEN_INSTABILITY = 4, 0.2
# A score of risks is given the variance of this many more cases that are plainly right or wrong.
PRIOR_CASES = 0.5
# The least variance of a gap in a score of risks, as a share of that of the same gap in calls.
RISK_GAP = 0.25


@dataclass(frozen=True)
class Difference:
    value: float
    error: float
    degrees_of_freedom: float

    def ends(self, alpha: float = ALPHA) -> tuple[float, float]:
        half_width = float(stdtrit(self.degrees_of_freedom, 1 - alpha / 2) * self.error)
        return self.value - half_width, self.value + half_width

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
        return float(2 * stdtr(self.degrees_of_freedom, -abs(self.value) / self.error))


def patient_variance(influence: np.ndarray) -> float:
    """The variance of a statistic between samples of patients, from the influence of each."""
    return float((influence**2).sum() * len(influence) / max(len(influence) - 1, 1))


def variance(estimate: Estimate) -> float:
    """The variance between patients, and in cross-validation an allowance for unstable learners.

    Each patient also helps to train the models that predict the others, so errors are correlated.
    How much shows in how the score moves when the same patients are split into new folds.
    """
    between_patients = patient_variance(estimate.influence)
    repeats = estimate.repeats[~np.isnan(estimate.repeats)]
    if estimate.fold_count == 1:
        return between_patients
    if len(repeats) < 2:
        return between_patients * (1 + UNSEEN_INSTABILITY)
    weight = INSTABILITY_OF_RISKS if estimate.of_risks else INSTABILITY_OF_CALLS
    allowance = weight * (estimate.fold_count - 1) * repeats.var(ddof=1)
    return float(between_patients + min(allowance, MOST_INSTABILITY * between_patients))


def interval(estimate: Estimate, lowest: float = 0, highest: float = 1) -> tuple[float, float]:
    """The confidence interval of a metric whose scale runs from `lowest` to `highest`."""
    # The variance of a share of calls is bounded by its cases, so it needs no wider quantile.
    degrees_of_freedom = estimate.degrees_of_freedom if estimate.of_risks else np.inf
    span, quantile = highest - lowest, stdtrit(degrees_of_freedom, 1 - ALPHA / 2)
    share, scaled = (estimate.value - lowest) / span, variance(estimate) / span**2
    low, high = wilson(share, scaled, estimate.cases, estimate.of_risks, quantile)
    return lowest + span * low, lowest + span * high


def wilson(
    share: float, variance: float, cases: float, of_risks: bool, quantile: float
) -> tuple[float, float]:
    """Wilson's interval, for as many independent cases as the variance is worth.

    A share of calls is never worth more than the cases there are. A score of risks can be, but not
    on the word of a few cases. So perfect predictions do not give an interval of no width.
    """
    spread = share * (1 - share)
    if of_risks:
        cases *= (cases * spread + PRIOR_CASES) / (cases**2 * variance + PRIOR_CASES)
    elif variance > 0 < spread:
        cases = min(cases, spread / variance)
    shrinkage = quantile**2 / cases
    half_width = np.sqrt(shrinkage * spread + shrinkage**2 / 4)
    low, high = np.clip(
        (share + shrinkage / 2 + np.array([-half_width, half_width])) / (1 + shrinkage), 0, 1
    )
    return float(np.minimum(low, share)), float(np.maximum(high, share))


def difference(first: Estimate, second: Estimate) -> Difference:
    """How far one model's score is above another's on the same patients."""
    gap = first - second
    # However alike the patients look, a gap made of a few cases is as uncertain as those few cases.
    least = abs(gap.value * (1 - abs(gap.value))) / gap.cases * (RISK_GAP if gap.of_risks else 1)
    error = float(np.sqrt(max(variance(gap), least)))
    return Difference(gap.value, error, gap.degrees_of_freedom)


def training_difference(gaps: np.ndarray, fold_count: int) -> Difference:
    """The corrected resampled t test of a figure from each fold's training rows.

    Nadeau and Bengio (2003), "Inference for the Generalization Error", Machine Learning 52.
    """
    weight = 1 / fold_count + 1 / (fold_count - 1)
    return Difference(gaps.mean(), float(np.sqrt(weight * gaps.var(ddof=1))), len(gaps) - 1)


def holm(p_values: list[float]) -> list[float]:
    """Adjust p values for multiple comparisons by Holm's step-down method.

    >>> holm([0.01, 0.04, 0.03])
    [0.03, 0.06, 0.06]
    """
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    return np.minimum(np.maximum.accumulate(scaled), 1)[np.argsort(order)].tolist()


def holm_intervals(differences: list[Difference]) -> list[tuple[float, float]]:
    """Each interval at the level of its step in Holm's procedure.

    So an interval leaves out zero just when the adjusted p is below `ALPHA`. Differences that the
    procedure never reaches have the level at which it stopped.
    """
    p_values = [gap.p for gap in differences]
    rejected = sum(p < ALPHA for p in holm(p_values))
    steps = np.minimum(np.argsort(np.argsort(p_values, kind="stable")), rejected)
    return [
        gap.ends(ALPHA / (len(differences) - step))
        for gap, step in zip(differences, steps, strict=True)
    ]


def exact_interval(hits: float, cases: float) -> tuple[float, float]:
    """Clopper and Pearson's interval, for one test set of independent cases."""
    low = betaincinv(hits, cases - hits + 1, ALPHA / 2) if hits else 0
    high = betaincinv(hits + 1, cases - hits, 1 - ALPHA / 2) if hits < cases else 1
    return float(low), float(high)
