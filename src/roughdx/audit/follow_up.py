"""A second route to what follow-up adds: censoring weights, incidence and the Cox slope.

It uses SciPy's Kaplan–Meier estimate and optimiser, and none of `methods/survival`.
"""

from dataclasses import replace

import numpy as np
import polars as pl
from scipy.optimize import minimize_scalar
from scipy.stats import CensoredData, ecdf, rankdata

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.timed import CENSORED, FollowUp
from roughdx.errors import RoughdxError
from roughdx.evaluation.outcome import TimedOutcome, outcome_of
from roughdx.evaluation.predictions import Predictions


def _uncensored(time: np.ndarray, is_censored: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each case's chance of being uncensored just before its time, and just after it."""
    # At a tie, events come first.
    order = 2.0 * rankdata(time, "dense") + is_censored
    curve = ecdf(CensoredData.right_censored(order, ~is_censored)).sf
    return curve.evaluate(order - 0.5), curve.evaluate(order)


def kaplan_meier_weights(follow_up: FollowUp) -> np.ndarray:
    """The inverse of each case's chance of being uncensored, or 0 if it was censored too soon.

    >>> kaplan_meier_weights(FollowUp(np.array([1, 1, 2, 9]), np.array([1, 0, 2, 0]), 5))
    array([1. , 0. , 1.5, 1.5])
    """
    is_lost = (follow_up.status == CENSORED) & (follow_up.time < follow_up.horizon)
    chance, _ = _uncensored(np.minimum(follow_up.time, follow_up.horizon), is_lost)
    return ~is_lost / chance


def median_follow_up(follow_up: FollowUp) -> float:
    _, chance = _uncensored(follow_up.time, follow_up.status == CENSORED)
    halved = follow_up.time[chance <= 0.5 + 1e-12]
    return float(f"{halved.min():.2g}") if len(halved) else np.nan


def incidence(follow_up: FollowUp, modelled: np.ndarray | None, time: float) -> float:
    """The risk of the event by `time`, as a weighted share of events.

    Without `modelled` weights, this equals Aalen and Johansen's estimate.
    """
    has_event = follow_up.event & (follow_up.time <= time)
    if not has_event.any():
        return 0.0
    if modelled is not None:
        return float(np.average(has_event, weights=modelled))
    return float(np.mean(has_event * kaplan_meier_weights(follow_up)))


def hazard_slope(follow_up: FollowUp, log_hazard: np.ndarray) -> float:
    """The coefficient of a Cox regression on one column, with Efron's ties."""
    order = np.argsort(follow_up.time)
    time, event, x = follow_up.time[order], follow_up.event[order], log_hazard[order]
    first_at_risk = np.searchsorted(time, time[event])
    _, first, tie, tied = np.unique(time[event], True, True, True)
    share_gone = (np.arange(event.sum()) - first[tie]) / tied[tie]

    def loss(slope: float) -> float:
        logs = slope * x - (slope * x).max()
        hazards = np.exp(logs)
        at_risk = hazards[::-1].cumsum()[::-1][first_at_risk]
        gone = share_gone * np.bincount(tie, hazards[event])[tie]
        return np.log(at_risk - gone).sum() - logs[event].sum()

    return float(minimize_scalar(loss, bracket=(0, 1), tol=1e-10).x)


def rechecked_outcome(cases: Cases, rows: np.ndarray | None = None) -> TimedOutcome | None:
    """The outcome of these cases with its weights worked out again, if they have follow-up.

    A model of censoring is a fit like any other, so it is fitted again by our own code.
    """
    outcome = outcome_of(cases, rows)
    if not isinstance(outcome, TimedOutcome):
        return None
    if outcome.censoring.is_dependent:
        return outcome
    return replace(outcome, weights=kaplan_meier_weights(outcome.follow_up))


def reweighted(predictions: Predictions, cases: Cases) -> Predictions:
    """A subgroup's or a site's predictions, with weights from its own cases."""
    positions = cases.positions(predictions.frame["row"].to_numpy())
    rows, places = np.unique(positions, return_inverse=True)
    if (outcome := rechecked_outcome(cases, rows)) is None:
        return predictions
    return Predictions(predictions.frame.with_columns(weight=outcome.weights[places]))


def require_follow_up(path: str, lines: pl.DataFrame, cases: Cases, outcome: TimedOutcome) -> None:
    """Check the time, the status and the weight on each line of a file of predictions."""
    rows = lines["row"].to_numpy()
    right = outcome[cases.positions(rows)]
    for name, values in (("time", right.follow_up.time), ("status", right.follow_up.status)):
        if name not in lines.columns:
            raise RoughdxError(f"{path} has no column {name}.")
        for row in rows[lines[name].to_numpy() != values][:1]:
            raise RoughdxError(f"{path}: the {name} of row {row} is not the raw file's.")
    require_weights(path, lines, cases, outcome)


def require_weights(path: str, lines: pl.DataFrame, cases: Cases, outcome: TimedOutcome) -> None:
    rows, saved = lines["row"].to_numpy(), Predictions(lines).weights
    right = outcome[cases.positions(rows)]
    tolerance = 1e-6 if outcome.censoring.is_dependent else 1e-9
    for line in np.flatnonzero(~np.isclose(saved, right.weights, tolerance, 0))[:1]:
        raise RoughdxError(
            f"{path}: row {rows[line]} has a censoring weight of {saved[line]:.10g}, but the raw "
            f"file's follow-up gives {right.weights[line]:.10g}."
        )
