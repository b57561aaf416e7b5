"""Calls in whole cases, gains on the external set, and a reference that was filled in."""

import json

import numpy as np
import polars as pl
import pytest
from scipy import stats
from scipy.special import expit
from studies import made_up

from roughdx.analyses.clinical_use.calls import calls_table, whole_cases
from roughdx.analyses.reference import gain_table, missing_reference
from roughdx.config.params import check_params
from roughdx.evaluation.fitting import prediction_lines
from roughdx.evaluation.metrics.auc import specificity_at
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.splits import Split
from roughdx.provenance.ledger import Ledger


def predicted(cases, risk, threshold=None):
    everyone = Split(1, 1, cases.rows[:0], cases.rows - 1)
    return Predictions(prediction_lines(cases, everyone, np.c_[1 - risk, risk], threshold))


@pytest.mark.parametrize(("threshold", "errors"), [(None, (2, 0)), (0.2, (0, 1))])
def test_errors_are_counted_at_the_threshold(threshold, errors):
    cases = made_up(np.zeros((5, 1)), np.array([0, 0, 1, 1, 1]))
    made = predicted(cases, np.array([0.1, 0.3, 0.2, 0.4, 0.9]), threshold)
    cells = calls_table("s", outcome_of(cases), {"m": made}).rows[0]["cells"]
    assert (cells["missed"], cells["false_alarms"]) == errors
    assert (cells["positives"], cells["negatives"], cells.get("threshold")) == (3, 2, threshold)
    assert cells["benchmark_specificity"] == 0.5


def test_rounding_never_claims_none_or_all_of_the_cases():
    assert [whole_cases(count, 10, 5) for count in (0, 1, 24, 25, 49, 50)] == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize("seed", range(10))
def test_the_specificity_is_the_best_of_any_cut_off_that_finds_enough(seed):
    rng = np.random.default_rng(seed)
    ill, score = np.arange(60) < 10 + 2 * seed, rng.integers(12, size=60)
    enough = [cut for cut in range(12) if (score[ill] >= cut).mean() >= 0.9]
    assert specificity_at(ill, score, 0.9) == max((score[~ill] < cut).mean() for cut in enough)


def test_an_external_gain_is_the_paired_t_test_of_the_squared_errors():
    rng = np.random.default_rng(0)
    odds = rng.normal(0, 2, 500)
    cases = made_up(odds[:, None], (rng.logistic(size=500) < odds) * 1)
    risks = {"new": expit(odds), "old": expit(odds + rng.normal(0, 2, 500))}
    made = {name: predicted(cases, risk) for name, risk in risks.items()}
    (row,) = gain_table("s", cases, made, "old", "brier", None, external=True).rows
    test = stats.ttest_rel(*((risks[name] - cases.y) ** 2 for name in ("old", "new")))
    ends = row["cells"]["adjusted_low"], row["cells"]["adjusted_high"]
    assert ends == pytest.approx(test.confidence_interval(), abs=2e-4)
    assert (row["id"], row["cells"]["verdict"]) == ("s.new.external.gain", "clearly better")


@pytest.mark.parametrize(("gaps", "missing", "share"), [(0, 0, 0), (2, "<5", None), (10, 10, 0.25)])
def test_a_filled_in_reference_is_counted_unless_few_patients_lack_it(gaps, missing, share):
    X = np.where(np.arange(40)[:, None] < [gaps, 30], np.nan, 1.0)
    cases = made_up(X, np.arange(40) % 2)
    models = {"old": {"kind": "score", "column": cases.features[0]}}
    asked = {"models": models, "studies": {"s": {"data": {"path": "a.csv", "label": "dx"}}}}
    (row,) = missing_reference("s", cases, check_params(asked).study("s").models["old"]).rows
    assert (row["cells"]["missing"], row["cells"].get("share")) == (missing, share)


def test_the_matrix_the_files_and_the_trace_all_call_at_the_threshold(clinic):
    facts = Ledger.load(clinic / "reports/provenance.json").facts
    missed = {}
    for name in ("predictions", "external_predictions"):
        lines = pl.read_csv(clinic / f"reports/clinic/{name}.csv").filter(model="logistic")
        assert ((lines["predicted"] == "ill") == (lines["score_ill"] >= lines["threshold"])).all()
        missed[name] = lines.filter(truth="ill", predicted="well")["row"]
        if name == "predictions":
            likeliest = (lines.filter(truth="ill")["score_ill"] > 0.5).mean()
    assert facts["clinic.logistic.confusion.2.1.count"].value == len(missed["predictions"])
    assert abs(facts["clinic.logistic.calls.missed"].value - len(missed["predictions"]) / 2) <= 0.5
    assert facts["clinic.logistic.external.calls.missed"].value == len(
        missed["external_predictions"]
    )
    metrics = clinic.metrics()["clinic"]["logistic"]
    assert metrics["sensitivity"] == pytest.approx(likeliest)
    assert metrics["sensitivity"] < metrics["threshold"]["sensitivity"]
    for fact in ("confusion.2.1.cases", "calls.missed"):
        traced = clinic.call("roughdx", "trace", f"clinic.logistic.{fact}", "--rows", "--json")
        rows = {row for group in json.loads(traced)["rows"] for row in group["rows"]}
        assert rows == set(missed["predictions"])
