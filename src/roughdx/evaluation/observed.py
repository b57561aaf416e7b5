"""The risk that was observed in some patients, allowing for censoring and competing events."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from roughdx.data.tables.timed import FollowUp
from roughdx.evaluation.comparison import exact_interval, patient_variance
from roughdx.evaluation.metrics.metric import ratio_influence
from roughdx.evaluation.outcome import Outcome, TimedOutcome
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.usefulness import net_benefit
from roughdx.methods.survival.incidence import aalen_johansen


def follow_up_of(predictions: Predictions, outcome: TimedOutcome) -> FollowUp:
    """The follow-up of each line of the predictions."""
    time, status = (predictions.frame[name].to_numpy() for name in ("time", "status"))
    return replace(outcome.follow_up, time=time, status=status, site=None)


def own_weights(outcome: TimedOutcome, weights: np.ndarray) -> np.ndarray | None:
    """The censoring weights if they rest on the predictors, which Kaplan–Meier would ignore."""
    return weights if outcome.censoring.is_dependent else None


def incidence(follow_up: FollowUp, weights: np.ndarray | None, times: np.ndarray) -> np.ndarray:
    """The risk of the event by each of `times`, none of which is past the horizon.

    With no `weights` it is Aalen and Johansen's estimate, which is Kaplan and Meier's where no
    event competes. Past the last patient's time it keeps its last value. With censoring weights it
    is the weighted share of events.
    """
    if weights is None or not weights.any():
        return aalen_johansen(follow_up.time, follow_up.status).at(times)
    events = follow_up.event
    return np.array([weights[events & (follow_up.time <= t)].sum() for t in times]) / weights.sum()


def risk_by_horizon(follow_up: FollowUp, weights: np.ndarray | None) -> float:
    return float(incidence(follow_up, weights, np.array([follow_up.horizon]))[0])


def risk_interval(
    risk: float, event: np.ndarray, weights: np.ndarray, patients: np.ndarray
) -> tuple[float, float]:
    """Clopper and Pearson's interval, for the patients that a weighted risk is worth."""
    known = len(np.unique(patients[weights > 0]))
    influence = ratio_influence(weights * event, weights)
    variance = patient_variance(np.bincount(np.unique(patients, return_inverse=True)[1], influence))
    size = min(risk * (1 - risk) / variance, len(event)) if variance > 1e-20 else known
    return exact_interval(risk * size, size)


def timed_net_benefits(
    follow_up: FollowUp, weights: np.ndarray | None, probability: np.ndarray, risks: list[float]
) -> list[float]:
    """The net benefit at each of `risks`, from the incidence among those who would be treated.

    Vickers, Cronin, Elkin and Gonen (2008), "Extensions to decision curve analysis".
    """
    # Each estimate sorts by time, which is quick once the lines are in that order.
    order = np.argsort(follow_up.time, kind="stable")
    follow_up, probability = follow_up[order], probability[order]
    weights = None if weights is None else weights[order]
    ranked = np.sort(probability)

    @cache
    def risk_among_highest(count: int) -> float:
        treated = np.flatnonzero(probability >= ranked[-count])
        return risk_by_horizon(follow_up[treated], None if weights is None else weights[treated])

    def benefit(risk: float) -> float:
        treated = len(ranked) - int(np.searchsorted(ranked, risk))
        found = risk_among_highest(treated) if treated else 0
        return treated / len(ranked) * (found - (1 - found) * risk / (1 - risk))

    return [benefit(risk) for risk in risks]


def net_benefits(
    outcome: Outcome, tested: Predictions, probability: np.ndarray, percents: Sequence[int]
) -> list[float]:
    """The net benefit of treating the `tested` cases from each of these risks."""
    risks = [percent / 100 for percent in percents]
    if isinstance(outcome, TimedOutcome):
        weights = own_weights(outcome, tested.weights)
        return timed_net_benefits(follow_up_of(tested, outcome), weights, probability, risks)
    return [net_benefit(tested.truth == 1, probability, risk) for risk in risks]
