"""One small but complete run, read as a user reads it."""

import json
import re
from hashlib import md5, sha256

import polars as pl
import pytest
from pages import opened, untraced_figures, visit
from project import SAMPLE

from roughdx.provenance.ledger import Ledger

STUDIES = ("wisconsin", "wdbc", "thyroid")


@pytest.fixture
def project(study):
    return study


@pytest.mark.parametrize("width", [1280, 375])
def test_every_chart_is_drawn_with_no_error_and_no_request(browser, project, width):
    page = opened(browser, project, width)
    for name in STUDIES:
        charts = visit(page, name)
        assert len(charts) >= 9
        for chart in charts:
            assert chart.locator("svg .role-axis-title").count() == 2
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    keys = page.locator(".role-legend-symbol path[stroke-dasharray]").all()
    assert keys
    assert all(key.get_attribute("stroke") for key in keys)
    assert page.faults == []


def test_the_first_screen_gives_the_answer(browser, project):
    page = opened(browser, project)
    summary = page.locator("#summary")
    assert summary.bounding_box()["height"] < 700
    facts, said = Ledger.load(project / "reports/provenance.json").facts, summary.inner_text()
    model = facts["wisconsin.leader.recommended"]
    assert re.search(rf"(?s)useful\?\s+Yes.*use\?\s+{model.text}\..*How well.*distrust", said)
    assert f"Brier score of {project.metrics()['wisconsin'][model.value]['brier']:.4f}" in said
    assert summary.locator("[data-chart]").count() == 1
    assert "98.54%" in said
    assert page.inner_text("main").count("medical device") == 1


def test_the_account_has_every_record(browser, project):
    page = opened(browser, project)
    expected = {"records": 699, "cases": 699, "missing": 16, "groups": 645, "mixed_groups": 4}
    for name, count in (expected | {"exact_repeat": 8, "distinct": 463}).items():
        assert page.locator(f'[data-fact="wisconsin.data.{name}"]').first.text_content() == str(
            count
        )


def test_predictions_name_the_rows_of_the_raw_file(project):
    predictions = pl.read_csv(project / "reports/wisconsin/predictions.csv")
    assert predictions.columns[:6] == ["model", "repeat", "fold", "row", "truth", "predicted"]
    raw = SAMPLE.read_text().splitlines()
    for row, truth in predictions.select("row", "truth").unique().rows():
        assert raw[row - 1][-1] == {"benign": "2", "malignant": "4"}[truth]
    ill = predictions.filter(model="svm", truth="malignant")
    sensitivity = project.metrics()["wisconsin"]["svm"]["sensitivity"]
    assert (ill["predicted"] == "malignant").mean() == pytest.approx(sensitivity)


def test_no_sample_id_or_absolute_path_is_in_the_report_or_the_provenance(project):
    ids = {line.partition(",")[0] for line in SAMPLE.read_text().splitlines()}
    for name in ("report.html", "provenance.json"):
        text = (project / "reports" / name).read_text()
        assert not ids & set(re.findall(r"(?<![\w.])\d+(?![\w.])", text))
        assert str(project.folder) not in text


ACCURACY = "wisconsin.rs_ga_bp.accuracy"


def test_a_click_on_a_number_opens_its_trace(browser, project):
    page = opened(browser, project)
    page.locator(f'[data-fact="{ACCURACY}"]:visible').first.click()
    plain = page.locator("dialog[open]").inner_text()
    assert re.search(r"(?s)699 records.*3 folds.*rough sets.*Trained RS-GA-BP", plain)
    assert not re.search(r"sha256|select_reduct|ga\.population", plain)
    page.locator("dialog summary").click()
    trace = page.locator("dialog[open]").inner_text()
    correct = round(project.metrics()["wisconsin"]["rs_ga_bp"]["accuracy"] * 1398)
    raw = SAMPLE.read_bytes()
    for part in (
        *(f"{correct:,} correct of 1,398 predictions", "facts.json", "select_reduct"),
        *("ga.population: 8", sha256(raw).hexdigest(), md5(raw).hexdigest()),
        *("scikit-learn", "roughdx verify"),
    ):
        assert part in trace
    assert page.url.endswith(f"#{ACCURACY}")
    page.keyboard.press("Escape")
    page.wait_for_function("() => !location.hash")
    assert page.evaluate("document.activeElement.dataset.fact") == ACCURACY
    page.keyboard.press("Enter")
    assert page.locator("dialog[open]").inner_text() == plain
    assert page.faults == []


def test_a_pasted_link_to_a_published_figure_opens_its_citation(browser, project):
    page = opened(browser, project, anchor="#wisconsin.published.rs_ga_bp.accuracy")
    trace = page.locator("dialog[open]").text_content()
    assert "thesis" in trace
    assert "Raw data" not in trace


def test_chart_marks_open_by_mouse_and_by_keyboard(browser, project):
    page = opened(browser, project)
    for chart in visit(page, "wisconsin"):
        first = chart.locator('[data-mark][tabindex="0"]')
        first.focus()
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
        assert "roughdx verify" in page.locator("dialog[open]").inner_text()
        page.keyboard.press("Escape")
    page.locator('.mark-symbol [data-mark="wisconsin.rs_ga_bp.brier"]').first.click()
    assert "mean squared error" in page.locator("dialog[open]").inner_text()
    assert page.faults == []


def test_every_result_on_the_page_is_a_fact(browser, project):
    """Exempt are the charts' axes and legends, and names, which must be known ones."""
    page = opened(browser, project)
    for name in STUDIES:
        visit(page, name)
    assert untraced_figures(page) == []
    ledger = Ledger.load(project / "reports/provenance.json")
    facts = ledger.facts.values()
    names = {fact.text for fact in facts if fact.about["style"] in ("name", "model")}
    names |= {fact.about["label"] for fact in facts} | set(ledger.studies)
    assert set(page.locator("[data-exempt=name]").all_text_contents()) <= names
    marks = page.evaluate("""() => [...document.querySelectorAll(".role-mark > *")]
        .filter((mark) => !("data" in mark.__data__.datum)) // The ideal diagonal is no result.
        .map((mark) => mark.__data__.datum.fact)""")
    shown = page.eval_on_selector_all("[data-fact]", "all => all.map((a) => a.dataset.fact)")
    embedded = json.loads(page.locator("#traces").text_content())["facts"]
    assert set(marks + shown) <= embedded.keys() <= ledger.facts.keys()
