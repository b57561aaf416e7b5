"""Each step of a trace is told in plain sentences, whichever release made it."""

import re
from dataclasses import replace

from project import ROOT

from roughdx.provenance.ledger import Ledger
from roughdx.provenance.narration import SENTENCES, narrate
from roughdx.provenance.trace import trace

OLD = Ledger.load(ROOT / "tests/formats/1/provenance.json")
TRAINED = "wisconsin/train_baseline/cv.logistic_tuned"


def told_as(step):
    made = {"inputs": {"model/logistic_tuned": TRAINED}, "params": {}, "sources": {}}
    return narrate(replace(OLD, steps=OLD.steps | {step: made}), step)


def test_an_old_ledger_is_told_with_its_counts():
    steps = trace(OLD, OLD.fact("wisconsin.logistic_tuned.auc"))["steps"]
    scored, trained, split, read = (step["did"] for step in steps)
    assert "699 records" in read and "9 attributes" in read and "16 cases with a missing" in read
    assert "no label" not in read
    assert "699 cases into 3 folds, for 2 repeats" in split
    assert "Logistic regression (tuned)" in trained and "5 inner folds" in trained
    assert "of 1 model." in scored


def test_a_step_that_scores_one_model_names_it():
    assert "predictions of Logistic regression (tuned) against" in told_as(
        "wisconsin/score_model/logistic_tuned"
    )


def test_an_unknown_rule_is_told_by_its_name():
    assert told_as("wisconsin/count_hard_cases/all") == (
        "Ran the step “count hard cases” on the results of 1 earlier step."
    )


def test_every_rule_of_a_study_has_its_sentences():
    text = "".join(path.read_text() for path in (ROOT / "workflow/rules").rglob("*.smk"))
    rules = set(re.findall(r'"results/{study}/{data}/(\w+)/', text)) - {"write_documents"}
    assert len(rules) > 20 and rules <= {key.partition("/")[0] for key in SENTENCES}


def test_no_step_of_a_run_lacks_the_counts_for_its_first_sentence(study):
    ledger = Ledger.load(study / "reports/provenance.json")
    assert [step for step in ledger.steps if narrate(ledger, step).startswith("Ran the")] == []


def test_the_command_keeps_the_settings_until_they_are_asked_for(study):
    plain, full = (
        study.call("roughdx", "trace", "wisconsin.rs_ga_bp.roc.3.sensitivity", *more)
        for more in ((), ("--full",))
    )
    assert re.search(r"(?s)Position +False positive rate.*Step 1 +Read the table", plain)
    assert "ga.population: 8" in full and "ga.population" not in plain
