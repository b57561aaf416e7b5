"""What the report, draft and calculator of a study with follow-up say."""

import follow_up_table
import polars as pl
import pytest
from lxml import html
from pages import opened, untraced_figures, visit

from roughdx.provenance.decision import Decision
from roughdx.provenance.ledger import Ledger

TARGET = "relapse by 36 months"


def endings():
    """How follow-up ended in the development cases, counted from the raw table."""
    table = follow_up_table.table().filter(region="a")
    early, status = pl.col("months") <= 36, pl.col("status")
    events, deaths = (len(table.filter(early, status == label)) for label in ("relapse", "death"))
    censored = len(table.filter(pl.col("months") < 36, status == "alive"))
    free = len(table) - events - deaths - censored
    return (
        f"{events} had the event, {deaths} had a competing event, {free} were event-free at 36 "
        f"months, and {censored} were censored earlier"
    )


@pytest.mark.parametrize("width", [1280, 375])
def test_the_report_names_the_horizon_and_traces_every_figure(browser, follow_up_study, width):
    page = opened(browser, follow_up_study, width)
    visit(page, "cohort")
    lead = " ".join(page.locator(".lead").inner_text().split())
    assert f"the risk of {TARGET}" in lead and endings() in lead
    assert "misses an estimated" in page.locator(".answers").inner_text()
    assert page.locator("[data-chart][aria-label^='Cumulative incidence']").count() == 2
    assert untraced_figures(page) == []
    # Those without the event include some who died, and the censored are in neither class.
    assert "alive" not in page.locator("main").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.faults == []


def test_the_draft_says_how_censoring_was_handled(follow_up_study):
    draft = html.parse(follow_up_study / "reports/cohort/paper.html").getroot()
    text = " ".join(draft.text_content().split())
    assert f"Predicting the risk of {TARGET}" in text and endings() in text
    for words in ("Aalen–Johansen", "Median follow-up was", "time-to-event model", "At risk, by"):
        assert words in text
    assert "Censoring was not modelled" not in text


def test_the_terminal_and_the_calculator_name_the_horizon(browser, follow_up_study):
    facts = Ledger.load(follow_up_study / "reports/provenance.json").facts
    assert f"the risk of {TARGET}." in Decision(facts, "cohort").described("cox")[0]
    page = opened(browser, follow_up_study, file="cohort/calculator.html")
    for label, value in (("age", "60"), ("marker", "1.2")):
        page.get_by_label(label).first.fill(value)
    page.get_by_label("smoker").select_option(label="yes")
    assert f"Risk of {TARGET}: " in page.locator("output").inner_text()
    assert "censored before then" in page.locator("#validation").inner_text()


def test_table_one_says_who_is_in_each_column(follow_up_study):
    draft = html.parse(follow_up_study / "reports/cohort/paper.html").getroot()
    heads = [head.text_content() for head in draft.xpath("//table[@class='cohort']/thead//th")]
    assert heads[2].startswith("event-free at 36 months, or earlier death (n")
    assert heads[3].startswith(f"{TARGET} (n")
