"""A spline equation gives the saved model's risks wherever it is printed or computed."""

import re

import numpy as np
import polars as pl
import pytest
from calculators import filled_form, risks_in_form, risks_on_page
from lxml import html
from pages import opened, visit
from printed import sums_by_hand, words
from project import Project, small
from scipy.special import softmax

from roughdx.provenance.facts import Facts
from roughdx.provenance.ledger import Ledger
from roughdx.report.paper.draft import draft
from roughdx.report.paper.rounding import DraftPage
from roughdx.report.probabilities import _calibration
from roughdx.report.view import View

DICTIONARY = "column,label,unit,levels,low,high\nbili,Bilirubin,mg/dL,,,\nna,Sodium,mmol/L,,,\n"
HEADINGS = {"bili": "Bilirubin (mg/dL)", "na": "Sodium (mmol/L)"}
STATED = {"na": [128, 135, 139, 143, 150], "bili": "log"}
MODELS = {"two": ["logistic", "splines", "stated"], "three": ["stated", "splines"]}


def patients(rows, seed, classes=2):
    """The risk is U-shaped in sodium, logarithmic in bilirubin, and high where CRP is missing."""
    rng = np.random.default_rng(seed)
    sodium, bilirubin = rng.normal(139, 7, rows), rng.lognormal(0.5, 1.1, rows)
    crp, ward = rng.lognormal(2, 1.3, rows) * (rng.random(rows) > 0.1), rng.integers(3, size=rows)
    untested, unplaced = rng.random((2, rows)) < 0.15
    odds = ((sodium - 139) / 7) ** 2 + 1.3 * np.log(bilirubin) + 0.4 * np.log1p(crp) + (ward == 1)
    odds += 2 * untested + unplaced + rng.logistic(size=rows)
    return pl.DataFrame(
        {
            "na": sodium.round(3),
            "bili": bilirubin.round(4),
            "crp": pl.Series(crp.round(3)).set(pl.Series(untested), None),
            "ward": pl.Series(np.array(["a", "b", "c"])[ward]).set(pl.Series(unplaced), None),
            "dx": np.array(["c0", "c1", "c2"])[np.digitize(odds, [3.5, 5.5][: classes - 1])],
        }
    )


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    params = small() | {"studies": {}}
    params["models"] = {
        "logistic": {"kind": "logistic"},
        "splines": {"kind": "logistic", "splines": "auto"},
        "stated": {"kind": "logistic", "splines": STATED, "columns": ["na", "bili"], "c": 1e6},
    }
    for study, models in MODELS.items():
        data = {"path": f"data/raw/{study}.csv", "label": "dx", "dictionary": "dictionary.csv"}
        data |= {"positive": "c1"} if study == "two" else {}
        params["studies"][study] = {"data": data, "models": models, "show_levels": True}
    made = Project.make(tmp_path_factory.mktemp("splines") / "s", params)
    for classes, study in enumerate(MODELS, 2):
        table = patients(700, 0, classes)
        table = table.with_columns(table["ward"].scatter([0, 1], "rare"))
        table.write_csv(made / f"data/raw/{study}.csv")
    (made / "dictionary.csv").write_text(DICTIONARY)
    made.run()
    return made


@pytest.fixture(scope="module")
def facts(project):
    return Ledger.load(project / "reports/provenance.json").facts


@pytest.fixture(scope="module")
def new():
    """Among them are missing cells, a rare and a new level, and values far outside the study's."""
    table = patients(100, 1).drop("dx")
    return table.with_columns(
        table["na"].scatter([0, 1, 2], [60, 400, None]),
        table["bili"].scatter([3, 4, 5, 6], [0, -3, 5000, None]),
        table["crp"].scatter([7, 8], [-20, 10**6]),
        table["ward"].scatter([9, 10], ["rare", "new"]),
    )


@pytest.fixture(scope="module", params=list(MODELS))
def study(request):
    """The name of one of the project's studies."""
    return request.param


@pytest.fixture(scope="module")
def expected(project, facts, study, new):
    """By the title of each spline model, the risks of `predict`. A row with no call has None."""
    new.write_csv(project / "new.csv")
    risks = {}
    for model in ("splines", "stated"):
        options = ("--study", study, "--model", model, "--force", "-o", "out.csv")
        project.call("roughdx", "predict", "new.csv", *options)
        scores = pl.read_csv(project / "out.csv").select("^probability_.*$")
        (formula,) = facts.table(study, "formulas", model=model)
        risks[formula["model"].text] = scores[:, 1:].rows() if study == "two" else scores.rows()
        assert scores[:, 0].null_count() < 10
    return risks


def risks_by_hand(parent, new):
    for sums in sums_by_hand(parent, new.rename(HEADINGS), ("a", "b", "c")):
        risks = softmax([0, *sums])
        yield risks[1:] if len(risks) == 2 else risks


def assert_same_risks(found, expected, tolerance=1e-6):
    for risks, right in zip(found, expected, strict=True):
        if right[0] is not None:
            assert list(risks) == pytest.approx(right, abs=tolerance)


def test_the_printed_numbers_alone_give_the_risks(project, facts, study, new, expected):
    report = html.parse(project / "reports/report.html").getroot()
    for title, right in expected.items():
        (section,) = (
            details
            for details in report.xpath(f"//*[@id='{study}']//details")
            if words(details[0]) == f"The equation of {title}"
        )
        assert_same_risks(risks_by_hand(section, new), right, 3e-4)
    draft = html.parse(project / f"reports/{study}/paper.html").getroot()
    featured = facts.table(study, "recommendation")[0]["model"].text
    assert_same_risks(risks_by_hand(draft, new), expected[featured], 3e-4)
    assert "S(x; k, a, b, c) = [P(k) − P(b) (c − k) / (c − b) + P(c) (b − k)" in words(draft)


def test_the_page_opens_on_the_recommended_model_and_gives_the_risks(
    browser, project, facts, study, new, expected
):
    page = opened(browser, project, 390, file=f"{study}/calculator.html")
    assert facts.table(study, "leader")[0]["recommended"].value == "splines"
    assert page.input_value("#model") == next(iter(expected))
    for title, right in expected.items():
        assert_same_risks(risks_on_page(page, title, new.rename(HEADINGS)), right)
    assert page.faults == []


def test_the_workbook_gives_the_risks(project, study, new, expected, tmp_path):
    workbook = project / f"reports/{study}/calculator.xlsx"
    rows = filled_form(workbook, new.rename(HEADINGS), tmp_path)
    assert rows[2][1] == next(iter(expected))
    for title, right in expected.items():
        assert_same_risks(risks_in_form(rows, title), right)


def test_the_range_for_an_unknown_value_reaches_the_bottom_of_a_u(browser, project, facts):
    page = opened(browser, project, file="two/calculator.html")
    (usual,) = facts.table("two", "formula_inputs", model="splines", attribute="na")
    sodium = [*np.linspace(usual.get("low"), usual.get("high"), 80), None]
    entries = {HEADINGS["na"]: sodium, HEADINGS["bili"]: 5.0, "crp": 10.0, "ward": "a"}
    *known, _ = risks_on_page(page, page.input_value("#model"), pl.DataFrame(entries))
    lowest = re.search(r"it could be ([\d.]+)% to", page.inner_text("output"))[1]
    assert float(lowest) == pytest.approx(100 * min(known)[0], abs=0.6)
    assert 10 < np.argmin(known) < 70


def test_explained_parts_add_up_to_the_risk(project, new):
    new.write_csv(project / "new.csv")
    options = ("--model", "models/two/splines.onnx", "--explain", "--force", "-o", "out.csv")
    project.call("roughdx", "predict", "new.csv", *options)
    out = pl.read_csv(project / "out.csv").drop_nulls("predicted")
    total = out.select(pl.sum_horizontal("^contribution_.*$") + pl.col("baseline")).to_series()
    assert total.to_numpy() == pytest.approx(out["probability_c1"].to_numpy(), abs=1e-9)
    untested = out.filter(pl.col("missing_columns").str.contains("crp"))
    assert untested["contribution_crp"].median() > 0.05


def test_a_curve_has_contrasts_and_a_band_but_no_odds_ratio_for_a_unit(project, facts):
    for row in facts.table("two", "equation", model="stated"):
        assert "odds" not in row and "stepped" not in row
    (sodium,) = facts.table("two", "equation_contrasts", model="splines", attribute="na")
    assert min(sodium.get("below"), sodium.get("above")) > 1
    table = pl.read_csv(project / "data/raw/two.csv")
    for name in ("na", "bili"):
        rows = facts.table("two", "equation_curves", model="splines", attribute=name)
        assert len(rows) > 10
        for row in rows:
            value = row.get("value")
            assert min((table[name] <= value).sum(), (table[name] >= value).sum()) >= 5
            assert row.get("ratio_low") <= row.get("ratio") <= row.get("ratio_high")


def test_the_report_draws_the_curves_and_prints_no_untraced_number(browser, project):
    page = opened(browser, project, 390)
    visit(page, "two")
    assert page.locator("#two [aria-label^='Curve of Sodium'] .mark-area path").count() == 2
    report = html.parse(project / "reports/report.html")
    (section,) = report.xpath("//*[@id='two-formulas']")
    loose = section.xpath(".//text()[not(ancestor::*[@data-fact or @data-exempt])]")
    assert "S(x; k" in "".join(loose) and not re.search(r"\d", "".join(loose))
    assert page.faults == []


def test_the_methods_say_which_models_have_curves(project):
    text = words(html.parse(project / "reports/two/paper.html").getroot())
    assert re.search(r"In Logistic .*they were not assumed to act linearly", text, re.I)
    assert "could also use indicators of missing values" in text


def test_the_draft_is_exact_about_penalties_splines_and_the_smoother(project):
    text = words(html.parse(project / "reports/two/paper.html").getroot())
    assert "and effectively no penalty" in text and "1e+06" not in text
    assert "linear terms and a ridge penalty of inverse strength c (c = 1)" in text
    assert "had no spline term" not in text and "It leaves out any spline terms" in text
    assert "lowess with tricube weights" in text and "span was 67%" in text


def view_of(ledger):
    return View(DraftPage(Facts(ledger.tables), {}), "two")


def test_the_draft_says_when_no_spline_term_was_kept(project):
    ledger = Ledger.load(project / "reports/provenance.json")
    for tables in ledger.tables.values():
        for table in (table for table in tables if table["name"] == "equation"):
            table["rows"] = [row for row in table["rows"] if row["cells"].get("test") != "cubic"]
    assert draft(view_of(ledger), drawn=False).count("had no spline term") == 2


def test_a_calibration_curve_is_a_line_with_unseen_targets(project):
    view = view_of(Ledger.load(project / "reports/provenance.json"))
    *_, line, targets = _calibration(view, "", "c1").to_dict(validate=False)["layer"]
    assert line["mark"]["type"] == "line" and "point" not in line["mark"]
    assert targets["encoding"]["opacity"]["value"] == 0


def test_a_value_with_no_logarithm_gets_no_call_anywhere(browser, project, facts, tmp_path):
    (usual,) = facts.table("two", "formula_inputs", model="stated", attribute="bili")
    bilirubin = [2.0, 0.0, -1.0, usual.get("high") + 0.01] * 25
    table = pl.DataFrame({"bili": bilirubin, "na": 139.0, "crp": 10.0, "ward": "a"})
    table.write_csv(project / "zero.csv")
    options = ("--model", "models/two/stated.onnx", "--force", "-o", "out.csv")
    project.call("roughdx", "predict", "zero.csv", *options)
    out = pl.read_csv(project / "out.csv")
    assert out["probability_c1"].is_null().to_list() == [False, True, True, False] * 25
    assert out["no_call"][1] == "bili is 0 or less, so it has no logarithm"
    assert out["unusual_columns"].to_list() == [None, "bili", "bili", "bili"] * 25
    page = opened(browser, project, file="two/calculator.html")
    page.select_option(
        "#model", label=facts.table("two", "formulas", model="stated")[0]["model"].text
    )
    page.get_by_label(HEADINGS["bili"]).fill("0")
    assert "No call: Bilirubin must be above 0" in page.inner_text("output")
    rows = filled_form(project / "reports/two/calculator.xlsx", table.rename(HEADINGS), tmp_path)
    assert any(all("No call" in str(cell) for cell in row[3:5]) for row in rows if row[3:5])
