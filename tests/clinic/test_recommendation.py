"""From predictions to the recommended model, the sentence that says why, and its cautions."""

from dataclasses import asdict

import numpy as np
import polars as pl
import pytest
from scipy.special import expit
from studies import made_up

from roughdx.analyses.clinical_use.calibration import calibration_tables
from roughdx.analyses.comparison.choice import choice_tables
from roughdx.analyses.comparison.performance import performance_table
from roughdx.analyses.decision import cautions, recommendation
from roughdx.analyses.decision.evidence import Evidence
from roughdx.analyses.subgroups import site_tables
from roughdx.data.tables.subgroups import Subgroups
from roughdx.evaluation.estimates import estimates
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.predictions import Predictions
from roughdx.models.model import Model
from roughdx.provenance.facts import Facts

ROWS = 1500
ODDS, NOISE = np.random.default_rng(0).normal(size=(2, ROWS)) * [[2], [1]]
ILL = (np.random.default_rng(1).random(ROWS) < expit(ODDS)).astype(int)
CASES = made_up(ODDS[:, None], ILL)


def held_out(odds, repeat=1):
    risk = expit(odds)
    cells = {"repeat": repeat, "fold": 1, "row": CASES.rows, "truth": ILL}
    scores = {"predicted": (risk > 0.5) * 1, "score_0": 1 - risk, "score_1": risk}
    return Predictions(pl.DataFrame(cells | scores))


def facts_of(tables):
    return Facts({"step": [asdict(table) for table in tables]})


def spelt(facts, text):
    return text.replace("{", "{0[").replace("}", "].text}").format(facts)


def decided(**odds):
    predictions = {kind: held_out(odds[kind]) for kind in odds}
    predictions["no_skill"] = held_out(np.zeros(ROWS))
    estimated = {name: estimates(lines, CASES) for name, lines in predictions.items()}
    models = {kind: Model.of(kind, {"kind": kind}, {}) for kind in predictions}
    tables = calibration_tables("s", CASES, predictions)
    calibration = facts_of(tables).table("s", "calibration")
    tables += choice_tables("s", estimated, "brier", models, 1, [], calibration)
    return Evidence(facts_of(tables), "s")


def test_a_miscalibrated_model_is_set_aside_and_the_reason_says_so():
    evidence = decided(logistic=0.7 * ODDS, svm=ODDS + 0.3 * NOISE)
    assert evidence.only("standing", model="logistic").get("verdict") == "could be the best"
    assert evidence.only("leader").get("recommended") == "svm"
    (caution,) = cautions._calibration(evidence, "logistic")
    assert "too cautious" in spelt(evidence.facts, caution.text)
    assert spelt(evidence.facts, recommendation._reason(evidence)) == (
        "On these data any of 2 models could be the best. Of these, 1 was set aside as clearly "
        "miscalibrated. This is the only useful one of the rest."
    )


def test_the_reason_names_the_better_model_that_a_simpler_one_is_close_to():
    evidence = decided(logistic=ODDS + 0.1 * NOISE, svm=ODDS)
    assert evidence.only("leader").get("recommended") == "logistic"
    reason = spelt(evidence.facts, recommendation._reason(evidence))
    assert reason.endswith(
        "is SVM, and Logistic regression is the simplest within 2 points of skill of that."
    )


@pytest.mark.parametrize(("shift", "share"), [(-3, "most"), (-30, "all")])
def test_a_cut_off_that_finds_no_case_is_said_to_miss_all(shift, share):
    lines = {"logistic": held_out(ODDS + shift)}
    scores = performance_table(
        "s", outcome_of(CASES), lines, {"logistic": estimates(lines["logistic"])}
    )
    choice = decided(logistic=ODDS).only("leader").table
    evidence = Evidence(Facts({"step": [asdict(scores), choice]}), "s")
    (caution,) = cautions._calls(evidence, "logistic")
    assert all(f" {share} " in text for text in (caution.brief, caution.text, caution.limitation))


@pytest.mark.parametrize(("signal", "expected"), [(1, []), (0, ["Worse where hospital is c"])])
def test_a_site_where_the_model_fails_gets_a_caution(signal, expected):
    site = np.arange(ROWS) % 3
    odds = np.where((site == 2) & (signal == 0), NOISE, ODDS)
    sites = Subgroups(column="hospital", names=["a", "b", "c"], codes=site)
    facts = facts_of(site_tables("s", sites, CASES, {"logistic": held_out(odds, site + 1)}))
    raised = cautions._sites(Evidence(facts, "s"), "logistic")
    assert [spelt(facts, caution.brief) for caution in raised] == expected
