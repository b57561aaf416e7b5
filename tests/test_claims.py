"""A verdict follows from the measurements, and can go either way."""

from dataclasses import asdict

import numpy as np
import polars as pl
import pytest

from roughdx.analyses.claims.facts import claim_tables
from roughdx.analyses.claims.judging import Evidence
from roughdx.analyses.comparison.performance import performance_table
from roughdx.evaluation.estimates import estimates
from roughdx.evaluation.outcome import Outcome
from roughdx.evaluation.predictions import Predictions
from roughdx.provenance.facts import Column, Facts, Table


def predictions(errors, seed):
    row = np.arange(700)
    truth = row // 10 % 2
    called = truth ^ (np.random.default_rng(seed).permutation(700) < errors)
    columns = {"repeat": 1, "fold": row % 10 + 1, "row": row + 1, "truth": truth}
    scores = {"score_0": 1.0 - called, "score_1": 1.0 * called}
    return Predictions(pl.DataFrame(columns | {"predicted": called} | scores))


def verdicts(our_errors, their_errors, records=699, column="verdict"):
    made = {name: predictions(their_errors, 1) for name in ("bp", "rs_bp", "ga_bp", "svm")}
    made["rs_ga_bp"] = predictions(our_errors, 2)
    estimated = {name: estimates(one) for name, one in made.items()}
    account = Table("account", {"records": Column("Records", "count")})
    account.add("s.data", {"records": records}, [])
    outcome = Outcome(made["bp"].truth, ["well", "ill"], np.ones(700))
    tables = [account, performance_table("s", outcome, made, estimated)]
    evidence = Evidence("s", Facts({"step": list(map(asdict, tables))}), estimated)
    rows = [t.rows[0] for t in claim_tables(["rs_ga_bp"], evidence) if t.name == "claims"]
    return {row["id"].rpartition(".")[2]: row["cells"][column] for row in rows}


@pytest.mark.parametrize("claim", ["accuracy", "most_accurate", "most_sensitive", "gain"])
def test_each_verdict_can_go_either_way(claim):
    assert verdicts(8, 90)[claim] == "reproduced"
    assert verdicts(30, 31)[claim] == "not reproduced"
    assert verdicts(8, 90, records=700)[claim] == "not tested"


def test_a_claim_whose_experiment_did_not_run_is_not_tested():
    assert verdicts(8, 90)["faster"] == "not tested"


def test_an_accuracy_that_is_not_reproduced_says_why():
    assert "interval falls short" in verdicts(30, 31, column="measured")["accuracy"]
    assert "falls short" not in verdicts(8, 90, column="measured")["accuracy"]
