"""What a finished study gives to a clinic and to a paper."""

import json
from xml.etree import ElementTree

import polars as pl
import pytest
from pages import opened

from roughdx.provenance.ledger import Ledger


@pytest.fixture(scope="module")
def facts(study):
    return Ledger.load(study / "reports/provenance.json").facts


def test_predict_uses_a_models_threshold_as_the_external_test_did(study, facts, tmp_path):
    options = ("--model", "auto", "-o", tmp_path / "out.csv")
    said = study.call("roughdx", "predict", "data/raw/wdbc_later.csv", *options)
    assert said.startswith("Model auto of study wdbc") and "cross-validation: Brier score" in said
    made = pl.read_csv(tmp_path / "out.csv")
    threshold = facts["wdbc.auto.threshold.final"].value
    assert made["threshold"].to_numpy() == pytest.approx(threshold)
    called = made["predicted"] == "malignant"
    assert called.equals(made["probability_malignant"] >= threshold)
    assert called.sum() == facts["wdbc.auto.external.threshold.called"].value


def test_external_rows_are_those_of_the_external_file(study):
    found = study.call("roughdx", "trace", "wdbc.auto.external.sensitivity", "--rows", "--json")
    groups = json.loads(found)["rows"]
    labels = pl.read_csv(study / "data/raw/wdbc_later.csv")["diagnosis"]
    assert {group["file"] for group in groups} == {"data/raw/wdbc_later.csv"}
    rows = sorted(row for group in groups for row in group["rows"])
    assert rows == ((labels == "malignant").arg_true() + 1).to_list()


def test_no_cross_validated_number_traces_to_the_external_file(study):
    assert "wdbc_later" not in study.call("roughdx", "trace", "wdbc.auto.threshold.sensitivity")


def test_every_fold_made_one_choice(facts):
    rows = facts.table("wdbc", "choices", model="rs_tuned")
    assert [row["candidate"].value for row in rows] == ["epochs = 5", "epochs = 20"]
    assert sum(row["chosen"].value for row in rows) == 6


def test_the_comparison_file_holds_the_facts(study, facts):
    table = pl.read_csv(study / "reports/wdbc/comparison.csv")
    assert table.filter(model="auto").n_unique(["test", "called_by"]) == 4
    for row in table.iter_rows(named=True):
        for column in ("accuracy", "sensitivity_low", "auc"):
            assert row[column] == facts[f"{row['id']}.{column}"].value


def test_the_methods_give_the_settings_that_ran(study):
    text = (study / "reports/wdbc/methods.txt").read_text()
    for part in ("500 cases", "3-fold cross-validation, repeated 2 times", "epochs = 5 or 20"):
        assert part in text
    assert "population = 8" in text and "2-fold cross-validation within the training data" in text
    assert "sensitivity of 95.0%" in text
    assert "external set of 69 cases" in text
    assert "threshold" not in (study / "reports/thyroid/methods.txt").read_text()


def test_each_chart_is_saved_as_svg(study, browser):
    files = list((study / "reports").glob("*/charts/*.svg"))
    assert len(files) == opened(browser, study).locator("[data-chart]").count()
    for file in files:
        assert ElementTree.parse(file).getroot().tag.endswith("svg")
        assert "role-mark" in file.read_text()
