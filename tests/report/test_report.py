"""One small but complete run, read as a user reads it."""

import re
import shutil

import polars as pl
import pytest
from project import DEFAULTS, SAMPLE, Project, small

QUIET = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-quic", "--no-first-run", "--disable-gpu"),
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    study = DEFAULTS["studies"]["wisconsin"]
    holdout = study["holdout"] | {"repeats": 3, "models": ["rs_ga_bp"]}
    params = small(*study["holdout"]["models"], holdout=holdout, claims=["rs_ga_bp"])
    project = Project.make(tmp_path_factory.mktemp("study"), params)
    project.run()
    return project


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


def opened(browser, project, width=1280, height=720, anchor=""):
    page = browser.new_page(viewport={"width": width, "height": height})
    address = (project / "reports/report.html").as_uri()
    page.faults = []
    page.on("console", lambda message: page.faults.append(message.text))
    page.on("pageerror", lambda error: page.faults.append(error))
    page.on("request", lambda sent: sent.url.startswith(address) or page.faults.append(sent.url))
    page.goto(address + anchor)
    page.wait_for_selector("body[data-drawn]")
    return page


@pytest.mark.parametrize("width", [1280, 375])
def test_every_chart_is_drawn_with_no_error_and_no_request(browser, project, width):
    page = opened(browser, project, width)
    charts = page.locator("[data-chart]").all()
    assert len(charts) >= 9
    for chart in charts:
        assert chart.locator("svg .role-mark > *").count() > 0
        assert chart.locator("svg .role-axis-title").count() == 2
    assert page.faults == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_first_screen_gives_the_answer(browser, project):
    page = opened(browser, project)
    summary = page.locator("#summary")
    assert summary.bounding_box()["height"] < 700
    best = max(scores["accuracy"] for scores in project.metrics()["wisconsin"].values())
    assert f"{best:.1%}" in summary.inner_text()
    assert "noise" in summary.inner_text()
    assert "98.54%" in summary.inner_text()
    assert page.inner_text("main").count("medical device") == 1


def test_the_account_has_every_record(browser, project):
    page = opened(browser, project)
    expected = {"records": 699, "cases": 699, "missing": 16, "groups": 645, "mixed_groups": 4}
    for name, count in (expected | {"exact_repeat": 8, "distinct": 463}).items():
        assert page.locator(f'[data-fact="wisconsin.data.{name}"]').first.inner_text() == str(count)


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
