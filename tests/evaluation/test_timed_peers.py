"""Scores with follow-up against other libraries, with tied times and tied risks."""

import numpy as np
import pandas as pd
import pytest

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.timed import FollowUp
from roughdx.evaluation.estimates import measure
from roughdx.evaluation.fitting import prediction_lines
from roughdx.evaluation.observed import net_benefits
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.splits import Split

HORIZON = 6


def scored(competing):
    """A cohort whose times are whole numbers, and its predictions."""
    rng, rows = np.random.default_rng(27), np.arange(400)
    x = rng.normal(size=400)
    times = [rng.uniform(0, 20, 400), rng.exponential(10 / np.exp(x)), rng.exponential(20, 400)]
    times, risk = times[: 2 + competing], (1 / (1 + np.exp(0.5 - x))).round(2)
    follow_up = FollowUp(np.ceil(np.min(times, axis=0)), np.argmin(times, axis=0), HORIZON)
    y = follow_up.event.astype(int)
    cases = Cases(x[:, None], y, rows, rows + 1, ["x"], [None], ["no", "yes"], follow_up=follow_up)
    lines = prediction_lines(cases, Split(1, 1, rows[:0], rows), np.c_[1 - risk, risk], None)
    return cases, Predictions(lines)


# These were computed once, since scikit-survival is under the GPL and pins scikit-learn. Neither
# library puts events before the censorings that they are tied with, so they were given each event
# 0.5 earlier, and a horizon of 5.75.
@pytest.mark.parametrize(
    ("competing", "metric", "value"),
    [
        (False, "auc", 0.8257474603482959),  # scikit-survival 0.28, cumulative_dynamic_auc
        (False, "brier", 0.17441008956933665),  # scikit-survival 0.28, brier_score
        (True, "brier", 0.16788558181666477),  # hazardous 0.2, brier_score_incidence
    ],
)
def test_a_score_is_that_of_another_library(competing, metric, value):
    assert measure(scored(competing)[1].arrays)[metric] == pytest.approx(value, abs=1e-12)


def test_with_competing_events_the_auc_is_blanches_over_all_pairs():
    """Controls are all who are without the event, as in Blanche and others (2013)."""
    cases, predictions = scored(competing=True)
    time, status, risk = cases.follow_up.time, cases.follow_up.status, predictions.scores[:, 1]

    def uncensored_before(end):
        exposed = [((time > t) | ((time == t) & (status == 0))).sum() for t in range(int(end))]
        return np.prod([1 - ((time == t) & (status == 0)).sum() / n for t, n in enumerate(exposed)])

    weights = np.array([1 / uncensored_before(min(end, HORIZON)) for end in time])
    ill = (status == 1) & (time <= HORIZON)
    well = ~ill & ((status > 0) | (time >= HORIZON))
    wins = (1 + np.sign(risk[ill, None] - risk[well])) / 2
    right = np.average(wins, weights=np.outer(weights[ill], weights[well]))
    assert measure(predictions.arrays)["auc"] == pytest.approx(right, abs=1e-12)


def test_net_benefit_is_that_of_dcurves():
    dcurves = pytest.importorskip("dcurves")
    cases, predictions = scored(competing=False)
    # No risk lies at a threshold, where libraries differ in who is treated.
    risk, percents = predictions.scores[:, 1] + 0.001, [10, 30, 50]
    peer = dcurves.dca(
        pd.DataFrame({"time": cases.follow_up.time, "ill": cases.follow_up.status, "risk": risk}),
        "ill",
        ["risk"],
        thresholds=[percent / 100 for percent in percents],
        time=HORIZON,
        time_to_outcome_col="time",
    )
    ours = net_benefits(outcome_of(cases), predictions, risk, percents)
    assert ours == pytest.approx(list(peer[peer["model"] == "risk"]["net_benefit"]))
