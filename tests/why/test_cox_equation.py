"""A Cox equation gives the saved model's risks wherever it is printed or computed."""

import math
import re
from dataclasses import replace

import follow_up_table
import numpy as np
import polars as pl
import pytest
from calculators import filled_form, risks_in_form, risks_on_page
from lxml import html
from pages import opened
from printed import number, printed_tables, sums_by_hand, words

from roughdx.provenance.facts import Facts
from roughdx.provenance.ledger import Ledger
from roughdx.report.calculator.models import calculators
from roughdx.report.calculator.page import calculator_page
from roughdx.report.calculator.workbook import calculator_workbook
from roughdx.report.paper.draft import draft
from roughdx.report.paper.rounding import DraftPage
from roughdx.report.view import View

TITLE = "Cox regression"
LEVELS = ("yes", "no")


@pytest.fixture(scope="module")
def new():
    return follow_up_table.table(100, 1).select("age", "marker", "smoker")


@pytest.fixture(scope="module")
def predicted(follow_up_study, new, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cox")
    new.write_csv(folder / "new.csv")
    options = ("--model", "cox", "--explain", "--force", "-o", folder / "out.csv")
    follow_up_study.call("roughdx", "predict", folder / "new.csv", *options)
    return pl.read_csv(folder / "out.csv")


def assert_same(risks, predicted, tolerance=1e-6):
    right = predicted["probability_relapse"].to_numpy()
    is_called = ~np.isnan(right)
    assert is_called.sum() > 90
    found = [risk for risk, called in zip(risks, is_called, strict=True) if called]
    assert np.ravel(found) == pytest.approx(right[is_called], abs=tolerance)


def risk_by_hand(sums, steps):
    risk, free, before = 0, 1, [0, 0]
    for row in steps:
        hazards = [number(row[f"Hazard of {cause}"]) for cause in ("the event", "competing events")]
        a, b = (np.subtract(hazards, before) * np.exp(sums)).tolist()
        risk += free * (1 - math.exp(-a - b)) * a / (a + b)
        free, before = free * math.exp(-a - b), hazards
    return risk


def test_the_printed_numbers_alone_give_the_risks(follow_up_study, new, predicted):
    report = html.parse(follow_up_study / "reports/report.html").getroot()
    (section,) = (
        details for details in report.iter("details") if words(details[0]).endswith(f"n of {TITLE}")
    )
    (steps,) = printed_tables(section, "Hazard of the event")
    risks = [risk_by_hand(sums, steps) for sums in sums_by_hand(section, new, LEVELS)]
    assert_same(risks, predicted, 3e-4)
    assert "Hazard ratio" in words(section) and "odds" not in words(section).lower()
    loose = section.xpath(".//text()[not(ancestor::*[@data-fact or @data-exempt])]")
    assert not re.search(r"\d", "".join(loose))


def test_the_page_gives_the_risks(browser, follow_up_study, new, predicted):
    page = opened(browser, follow_up_study, 390, file="cohort/calculator.html")
    assert_same(risks_on_page(page, TITLE, new), predicted)
    assert page.faults == []


def test_the_range_for_an_unknown_age_holds_the_risks_at_usual_ages(browser, follow_up_study):
    page = opened(browser, follow_up_study, file="cohort/calculator.html")
    entries = {"age": [42, 50, 60, 70, 78, None], "marker": 3.0, "smoker": "yes"}
    *known, _ = risks_on_page(page, TITLE, pl.DataFrame(entries))
    low, high = re.search(r"([\d.]+)% to ([\d.]+)%", page.inner_text("output")).groups()
    assert float(low) - 0.5 <= 100 * np.min(known) < 100 * np.max(known) <= float(high) + 0.5


def test_the_workbook_gives_the_risks(follow_up_study, new, predicted, tmp_path):
    rows = filled_form(follow_up_study / "reports/cohort/calculator.xlsx", new, tmp_path)
    assert_same(risks_in_form(rows, TITLE), predicted)
    assert not any(str(cell).startswith("#") for row in rows for cell in row)


def test_explained_parts_add_up_to_the_risk(predicted):
    called = predicted.drop_nulls("predicted")
    total = called.select(pl.sum_horizontal("^contribution_.*$") + pl.col("baseline")).to_series()
    assert total.to_numpy() == pytest.approx(called["probability_relapse"].to_numpy(), abs=1e-9)


@pytest.fixture(scope="module")
def one_cause(follow_up_study):
    """The study as if it featured a Cox model of one cause, in which a hazard ratio drifts."""
    tables = Ledger.load(follow_up_study / "reports/provenance.json").tables
    for table in (table for step in tables.values() for table in step):
        rows = [row for row in table["rows"] if row["cells"].get("truth") != "competing events"]
        if table["name"] == "baseline_hazards":
            cells = {"model": "cox", "time": 36, "event": -math.log(0.7), "risk": 0.3}
            rows = [rows[-1] | {"cells": cells}]
        for row in rows if table["name"] == "formula_inputs" else ():
            if row["cells"]["attribute"] == "marker":
                row["cells"]["drift"] = "not proportional"
        for row in rows if table["name"] == "recommendation" else ():
            row["cells"]["model"] = "cox"
        table["rows"] = rows
    return View(DraftPage(Facts(tables), {"smoker": {1: "no", 2: "yes"}}), "cohort")


def test_without_competing_events_the_baseline_risk_is_all_that_is_needed(
    browser, one_cause, new, tmp_path
):
    (model,) = (model for model in calculators(one_cause) if model.name == "cox")
    model, new = replace(model, most_missing=1), new.fill_null(1.0)
    sums = [
        model.starts[0] + sum(part.adds(patient[part.name]) for part in model.parts)
        for patient in new.to_dicts()
    ]
    right = pl.DataFrame({"probability_relapse": 1 - 0.7 ** np.exp(sums)})
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports/page.html").write_text(calculator_page("", [model]))
    (tmp_path / "book.xlsx").write_bytes(calculator_workbook("", [model]))
    assert_same(risks_on_page(opened(browser, tmp_path, file="page.html"), TITLE, new), right)
    assert_same(risks_in_form(filled_form(tmp_path / "book.xlsx", new, tmp_path), TITLE), right)


def test_the_draft_gives_the_baseline_risk_and_names_a_ratio_that_drifts(one_cause):
    page = html.fromstring(draft(one_cause, drawn=False))
    text = words(page)
    assert re.search(r"the baseline risk, 0\.3\b", text)
    (terms,) = printed_tables(page, "Term")
    assert list(terms[0]) == ["name", "Term", "Coefficient", "Hazard ratio"]
    assert "Hazards are clearly not proportional for marker." in text
