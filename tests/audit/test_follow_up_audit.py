"""An auditor's commands, on a study with censoring and competing events."""

import json
from dataclasses import replace
from pathlib import Path

import follow_up_table
import numpy as np
import polars as pl
import pytest
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.duration.survfunc import CumIncidenceRight

from benchmarks.timed_scenarios import Scenario
from roughdx.audit import follow_up, records
from roughdx.audit.compare import compare
from roughdx.audit.rows import raw_rows
from roughdx.config.params import load_params
from roughdx.errors import RoughdxError
from roughdx.evaluation.outcome import outcome_of
from roughdx.provenance.facts import FACTS
from roughdx.provenance.keys import file_hash
from roughdx.provenance.ledger import Ledger

TABLE = follow_up_table.table().with_row_index("row", 1)
BY_HORIZON = pl.col("months") <= follow_up_table.HORIZON
RELAPSED = BY_HORIZON & (pl.col("status") == follow_up_table.RELAPSE)
CENSORED = (pl.col("months") < follow_up_table.HORIZON) & (pl.col("status") == "alive")
LEDGER = Path("reports/provenance.json")


@pytest.fixture
def project(follow_up_study, tmp_path, monkeypatch):
    project = follow_up_study.copy(tmp_path / "study")
    monkeypatch.chdir(project.folder)
    return project


def rows_where(*conditions, region="a"):
    return TABLE.filter(*conditions, region=region)["row"].to_list()


def test_verify_names_the_source_of_the_weights(project):
    output = project.call("roughdx", "verify")
    assert output.count("the weights of SciPy's Kaplan–Meier estimate") == 2
    assert output.endswith("Verified.\n")


def test_a_bundle_holds_together(project):
    project.call("roughdx", "bundle", "audit.zip")
    assert "and its charts, are those facts" in project.call("roughdx", "verify", "audit.zip")


@pytest.mark.parametrize(
    ("column", "row", "message"),
    [
        ("weight", rows_where(RELAPSED)[0], "has a censoring weight of"),
        ("weight", rows_where(CENSORED)[0], "has a censoring weight of 1, but .* gives 0"),
        ("time", 7, "the time of row 7 is not the raw file's"),
        ("status", 7, "the status of row 7 is not the raw file's"),
    ],
)
def test_forged_follow_up_is_caught_by_the_raw_file(project, column, row, message):
    ledger = Ledger.load()
    step = ledger.input_of(ledger.facts["cohort.cox.auc"].row, "model/cox")
    path = Path(step["folder"], "predictions.csv")
    pl.read_csv(path).with_columns(pl.col(column) + (pl.col("row") == row)).write_csv(path)
    step["outputs"][path.name] = file_hash(path)
    cases = records.raw_cases(ledger, load_params().study("cohort"))
    with pytest.raises(RoughdxError, match=message):
        records.labels(ledger, {"cohort": cases})


@pytest.mark.parametrize(
    ("table", "column"),
    [
        ("performance", "auc"),
        ("subgroups", "brier"),
        ("external_calibration", "scaled_brier"),
        ("external_decision", "benefit"),
        ("incidence", "incidence"),
        ("follow_up", "risk"),
    ],
)
def test_a_forged_score_is_caught_by_the_second_route(project, table, column):
    ledger = Ledger.load()
    row = ledger.facts.table("cohort", table)[-1]
    row.saved["cells"][column] += 0.001
    Path(ledger.steps[row.step]["folder"], FACTS).write_text(json.dumps(ledger.tables[row.step]))
    with pytest.raises(RoughdxError, match=rf"{row.id}\.{column} is .* but scikit-learn"):
        records.metrics(ledger)


def traced(id):
    ledger = Ledger.load()
    return [(group["about"], group["rows"]) for group in raw_rows(ledger, ledger.facts[id])]


def test_a_trace_never_counts_the_censored_as_cleared(project):
    *judged, (about, censored) = traced("cohort.cox.specificity")
    assert about.startswith("Censored before the horizon") and censored == rows_where(CENSORED)
    assert {row for _, rows in judged for row in rows} == set(rows_where(~CENSORED, ~RELAPSED))


def test_the_rows_behind_an_observed_risk_are_grouped_by_how_they_ended(project):
    groups = dict(traced("cohort.external.followed.risk"))
    assert groups["With the event by the horizon"] == rows_where(RELAPSED, region="b")
    assert groups["Censored before the horizon"] == rows_where(CENSORED, region="b")
    assert sum(map(len, groups.values())) == len(rows_where(region="b"))


def test_every_kind_of_fact_has_rows_and_a_risk_groups_add_up(project):
    ledger = Ledger.load()
    for row in {row.table["name"]: row for row in ledger.facts.rows}.values():
        fact = row[list(row.saved["cells"])[-1]]
        assert all(set(group["rows"]) <= set(TABLE["row"]) for group in raw_rows(ledger, fact))
    for id in ("cohort.cox.risk_group.1.cases", "cohort.cox.risk_group.2.time.0.at_risk"):
        assert sum(len(rows) for _, rows in traced(id)) == ledger.facts[id].value


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [
        ('"horizon": 36.0', '"horizon": 36.5', "horizon"),
        ('data.time": "months"', 'data.time": "later"', "time"),
        ('data.competing": ["death"]', 'data.competing": []', "competing events"),
    ],
)
def test_runs_that_ask_different_questions_are_not_paired(project, old, new, part):
    text = json.dumps(json.loads(LEDGER.read_text()))
    assert old in text
    other = Ledger.parse(text.replace(old, new).encode(), "another run")
    assert compare(Ledger.load(), Ledger.load())["cohort"]["cox"].verdict == "identical"
    cox = compare(Ledger.load(), other)["cohort"]["cox"]
    assert (cox.verdict, cox.reason) == ("not comparable", f"the question differs, in its {part}")


def test_runs_with_other_modelled_weights_are_not_paired(project):
    text = LEDGER.read_text()
    other = Ledger.parse(text.replace("no clear dependence", "depends").encode(), "another run")
    assert compare(Ledger.load(), other)["cohort"]["cox"].reason == "the censoring weights differ"


@pytest.mark.filterwarnings("ignore::RuntimeWarning:statsmodels")
@pytest.mark.parametrize("competing", [False, True])
def test_the_second_route_agrees_with_statsmodels_at_ties(competing):
    cases = Scenario("tied", 0.4, competing=competing).draw(np.random.default_rng(0))
    tied = replace(cases.follow_up, time=np.ceil(cases.follow_up.time))
    peer = CumIncidenceRight(tied.time, tied.status)
    assert follow_up.incidence(tied, None, 3) == pytest.approx(peer.cinc[0][peer.times == 3][0])
    cox = PHReg(np.minimum(tied.time, 5.5), cases.X[:, :1], tied.event, ties="efron").fit()
    assert follow_up.hazard_slope(tied, cases.X[:, 0]) == pytest.approx(cox.params[0], abs=1e-6)


def test_where_censoring_is_modelled_plain_weights_are_refused():
    cases = Scenario("dependent", 0.4, dependence=0.8).draw(np.random.default_rng(0))
    rechecked = follow_up.rechecked_outcome(cases)
    lines = pl.DataFrame({"row": cases.rows} | outcome_of(cases).columns)
    follow_up.require_follow_up("lines", lines, cases, rechecked)
    plain = lines.with_columns(weight=follow_up.kaplan_meier_weights(cases.follow_up))
    with pytest.raises(RoughdxError, match="has a censoring weight"):
        follow_up.require_follow_up("lines", plain, cases, rechecked)
