"""Calibration, net benefit, calls, risk groups and sample size, when patients are censored."""

from dataclasses import asdict
from itertools import pairwise

import numpy as np
import polars as pl
import pytest
from jinja2 import Environment, PackageLoader
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.duration.survfunc import CumIncidenceRight, SurvfuncRight

from roughdx.analyses.clinical_use.calibration import calibration_tables
from roughdx.analyses.clinical_use.calls import calls_table
from roughdx.analyses.clinical_use.decisions import decision_tables
from roughdx.analyses.clinical_use.recalibration import recalibration_table
from roughdx.analyses.cohort.sample_size import sample_size_table, timed_criteria
from roughdx.analyses.cohort.timed_size import cox_gains, patients_for_precision
from roughdx.analyses.comparison.censoring import censoring_table
from roughdx.analyses.decision.cautions import _censoring
from roughdx.analyses.decision.evidence import Evidence
from roughdx.analyses.follow_up.risk_groups import risk_group_tables
from roughdx.analyses.follow_up.summary import follow_up_table, median_follow_up
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.timed import FollowUp, Wording
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.predictions import Predictions
from roughdx.provenance.facts import Facts

HORIZON = 5.0


def cohort(size, seed=0, competing=0.0, dependence=0.0, censoring=0.15, rate=0.12):
    """Cases with tied times, their true risks, and the outcomes that censoring hid."""
    rng = np.random.default_rng(seed)
    marker = rng.normal(size=size)
    hazard = rate * np.exp(0.8 * marker)
    hazards = [censoring * np.exp(dependence * marker), hazard, np.full(size, competing)]
    times = np.ceil(20 * rng.exponential(size=(3, size)) / np.maximum(hazards, 1e-12)) / 20
    # An event comes before a censoring at the same time.
    status = np.argmin(times + np.array([[1e-3], [0], [1e-4]]), axis=0)
    wording = Wording("years", "years", competing=["other"] if competing else [])
    follow_up = FollowUp(times.min(axis=0), status, HORIZON, wording=wording)
    rows = np.arange(size)
    cases = Cases(
        X=marker[:, None],
        y=follow_up.event.astype(int),
        rows=rows,
        groups=rows,
        features=["marker"],
        levels=[None],
        classes=["no event", "death"],
        follow_up=follow_up,
    )
    risk = hazard / (hazard + competing) * (1 - np.exp(-(hazard + competing) * HORIZON))
    return cases, risk, (times[1] <= HORIZON) & (times[1] <= times[2])


def predicted(cases, risk):
    columns = {"repeat": 0, "fold": 0, "row": cases.rows, "predicted": (risk > 0.5).astype(int)}
    scores = {"score_0": 1 - risk, "score_1": risk}
    return {"m": Predictions(pl.DataFrame(columns | outcome_of(cases).columns | scores))}


def cells(table):
    return [row["cells"] for row in table.rows]


def incidence(follow_up, time=HORIZON):
    with np.errstate(all="ignore"):  # Its standard error has no value at the last time.
        curve = CumIncidenceRight(follow_up.time, follow_up.status)
    return np.r_[0, curve.cinc[0]][np.searchsorted(curve.times, time, "right")]


@pytest.mark.parametrize("competing", [0, 0.1])
def test_observed_over_expected_and_net_benefit_match_statsmodels(competing):
    cases, risk, _ = cohort(600, competing=competing)
    made, follow_up = predicted(cases, risk), cases.follow_up
    (line,) = cells(calibration_tables("s", cases, made)[0])
    assert line["observed_expected"] == pytest.approx(incidence(follow_up) / risk.mean())
    assert ("horizon_slope" in line) == (not competing)
    curve = cells(decision_tables("s", outcome_of(cases), made)[0])
    benefits = {point["risk"]: point["benefit"] for point in curve}
    for threshold in (0.05, 0.23, 0.6):
        found = incidence(follow_up[risk >= threshold])
        wanted = (risk >= threshold).mean() * (found - (1 - found) * threshold / (1 - threshold))
        assert benefits[threshold] == pytest.approx(wanted)


def test_the_slope_is_that_of_a_cox_regression_up_to_the_horizon():
    cases, risk, _ = cohort(600)
    follow_up, log_hazard = cases.follow_up, np.log(-np.log(1 - risk.clip(max=1 - 1e-6)))
    fit = PHReg(follow_up.time, log_hazard[:, None], follow_up.event, ties="efron").fit()
    (line,) = cells(calibration_tables("s", cases, predicted(cases, risk))[0])
    assert line["slope"] == pytest.approx(fit.params[0], rel=1e-6)
    assert line["slope_high"] - line["slope"] == pytest.approx(1.96 * fit.bse[0], rel=0.15)


@pytest.mark.parametrize("design", [{}, {"competing": 0.1}, {"dependence": 0.6}])
def test_true_risks_are_found_calibrated_and_are_left_alone(design):
    cases, risk, hidden = cohort(8000, **design)
    made, outcome = predicted(cases, risk), outcome_of(cases)
    assert (~outcome.known).mean() > 0.3
    (line,) = cells(calibration_tables("s", cases, made)[0])
    assert "verdict" not in line and line["ici"] < 0.02
    assert line["observed_expected"] == pytest.approx(1, abs=0.04)
    (update,) = cells(recalibration_table("s", cases, made, 0))
    assert update["verdict"] == "no clear gain"
    assert (update["slope"], update["intercept"]) == pytest.approx((1, 0), abs=0.12)
    (calls,) = cells(calls_table("s", outcome, made))
    assert calls["positives"] + calls["negatives"] == 8000
    assert calls["missed"] == pytest.approx((hidden & (risk <= 0.5)).sum(), rel=0.06)
    assert calls["false_alarms"] == pytest.approx((~hidden & (risk > 0.5)).sum(), rel=0.15)


def test_risks_that_ignore_censoring_are_found_too_low_and_recalibrated():
    cases, risk, _ = cohort(3000)
    made = predicted(cases, risk * cases.y.mean() / risk.mean())
    assert "too low" in cells(calibration_tables("s", cases, made)[0])[0]["verdict"]
    assert cells(recalibration_table("s", cases, made, 0))[0]["verdict"] == "recalibrate"


def test_counts_are_called_estimates_only_if_someone_was_censored():
    for censoring, label in ((0.15, "Missed (estimated)"), (0, "Missed")):
        cases, risk, _ = cohort(200, censoring=censoring)
        table = calls_table("s", outcome_of(cases), predicted(cases, risk))
        assert table.columns["missed"].label == label


@pytest.mark.parametrize("seed", range(12))
def test_no_step_of_a_curve_is_of_a_few_patients(seed):
    size, rate = (120, 400, 900)[seed % 3], (0.2, 0.02)[seed % 2] if seed % 3 else 0.2
    cases, risk, _ = cohort(size, seed, competing=0.05, rate=rate)
    groups, points = map(cells, risk_group_tables("s", cases, predicted(cases, risk)))
    assert sum(group["cases"] for group in groups) == size
    for group in groups:
        inside = cases.follow_up[(risk >= group["start"]) & (risk < group["end"])]
        curve = [point for point in points if point["group"] == group["group"]]
        assert (curve[0]["time"], curve[-1]["time"]) == (0, HORIZON)
        for before, after in pairwise(curve):
            step = inside.event & (inside.time > before["time"]) & (inside.time <= after["time"])
            assert step.sum() not in range(1, 5)
            remaining = (inside.time >= after["time"]).sum()
            assert after.get("at_risk") in ([None] if 0 < remaining < 5 else [None, remaining])
            assert (inside.time >= before["time"]).sum() - remaining not in range(1, 5)
            if not outcome_of(cases).censoring.is_dependent:
                assert after["incidence"] == pytest.approx(incidence(inside, after["time"]))


def test_median_follow_up_is_the_reverse_kaplan_meier_median():
    rng = np.random.default_rng(0)
    follow_up = FollowUp(rng.exponential(4, 301), rng.choice(3, 301, p=[0.6, 0.3, 0.1]), HORIZON)
    wanted = SurvfuncRight(follow_up.time, follow_up.status == 0).quantile(0.5)
    assert median_follow_up(follow_up) == wanted
    assert median_follow_up(follow_up[follow_up.status > 0]) is None


def test_a_few_competing_events_cannot_be_worked_out():
    cases, _, _ = cohort(300, competing=0.003)
    assert 0 < cases.follow_up.competed.sum() < 5
    (row,) = cells(follow_up_table("s", cases, "status"))
    assert (row.get("competed"), row.get("reached")) == (None, None)
    assert row["spared"] == 300 - row["events"] - row["censored"]
    assert row["target"] == "death by 5 years"


@pytest.mark.parametrize("external", [False, True])
def test_no_small_count_follows_from_the_numbers_at_risk(external):
    met = set()
    for seed in range(40):
        size, competing = (110, 250, 900)[seed % 3], (0, 0.004, 0.05, 0.01)[seed % 4]
        cases, risk, _ = cohort(size, seed, competing=competing, rate=0.2)
        (row,) = cells(follow_up_table("s", cases, "status", external))
        groups, points = map(cells, risk_group_tables("s", cases, predicted(cases, risk), external))
        follow_up = cases.follow_up
        is_summed = {follow_up.competed.sum(), follow_up.reached.sum()} & {1, 2, 3, 4} and competing
        assert (row.get("reached") is None) == bool(is_summed)
        for time in {point["time"] for point in points}:
            given = [point.get("at_risk") for point in points if point["time"] == time]
            given = [count for count in given if count is not None]
            assert not set(given) & {1, 2, 3, 4}
            if time == 0:
                assert sum(given) == size
            elif is_summed:
                assert given == []
                met.add("summed")
            elif given:
                withheld, rest = (
                    len(groups) - len(given),
                    (follow_up.time >= time).sum() - sum(given),
                )
                assert (withheld, rest) == (0, 0) or (withheld >= 2 and rest >= 5)
                met.add("covered" if withheld else "whole")
    assert met == {"summed", "covered", "whole"}


def test_counts_given_as_a_sum_read_as_a_sentence():
    cases, _, _ = cohort(300, competing=0.003)
    (row,) = cells(follow_up_table("s", cases, "status"))
    row = {name: value for name, value in row.items() if value is not None}
    macros = Environment(loader=PackageLoader("roughdx.report"))
    macros.filters["name"] = str
    text = macros.get_template("cases.html").module.endings(row)
    assert f"event, {row['spared']} either had a competing event or were event-free at 5" in text


def test_rileys_example_for_a_time_to_an_event():
    sizes = timed_criteria(0.051, 30, rate=0.065, mean_time=2.07, horizon=2)
    assert (sizes["shrinkage"], sizes["optimism"]) == (5143, 1039)

    def margin(patients):
        lowest = 0.065 - 1.96 * np.sqrt(0.065 / (2.07 * patients))
        return np.exp(-2 * lowest) - np.exp(-2 * 0.065)

    needed = patients_for_precision(0.065, 2.07, 2, 0.05)
    assert margin(needed) <= 0.05 < margin(needed - 1)


def test_the_sample_size_rests_on_a_cox_regressions_likelihood_ratio():
    cases, _, _ = cohort(500)
    follow_up = cases.follow_up
    model = PHReg(follow_up.time, cases.X, follow_up.event, ties="efron")
    statistic = 2 * (model.fit().llf - model.loglike(np.zeros(1)))
    assert cox_gains(cases.X, follow_up, 100).sum() == pytest.approx(statistic, rel=1e-4)
    (size,) = cells(sample_size_table("s", cases, None))
    shrunk = (1 - 1 / statistic) * (1 - np.exp(-statistic / 500))
    assert size["r2"] == pytest.approx(shrunk, abs=0.005)
    assert size["rate"] == pytest.approx(follow_up.event.sum() / follow_up.time.clip(max=5).sum())


@pytest.mark.parametrize(("dependence", "warned"), [(0, False), (0.8, True)])
def test_the_decision_warns_of_censoring_that_depends_on_a_predictor(dependence, warned):
    cases, _, _ = cohort(600, dependence=dependence)
    facts = Facts({"step": [asdict(censoring_table("s", cases))]})
    cautions = list(_censoring(Evidence(facts, "s")))
    assert len(cautions) == warned
    assert all("depends on {s.data.censoring.attribute}" in caution.text for caution in cautions)
