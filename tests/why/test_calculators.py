"""Both calculators give the risks that `predict` gives."""

import re
import zipfile

import polars as pl
import pytest
from calculators import filled_form, risks_in_form, risks_on_page
from clinic_table import AGE, SECRETS, table
from pages import opened
from project import Project, small

MODELS = {"logistic": "Logistic regression", "points": "Point score"}


def predicted(project, new, model, folder):
    new.write_csv(folder / "new.csv")
    options = ("--model", model, "--force", "-o", folder / "out.csv")
    project.call("roughdx", "predict", folder / "new.csv", *options)
    risks = pl.read_csv(folder / "out.csv").select("^probability_.*$")
    return risks.drop("probability_well", strict=False).rows()


@pytest.fixture(scope="module", params=["clinic", "thyroid"])
def case(request, clinic, tmp_path_factory):
    """The study, its name, a hundred patients, and their risks by the title of each model."""
    folder = tmp_path_factory.mktemp(name := request.param)
    project, new, models = clinic, table().drop("patient", "hospital", "dx").head(100), MODELS
    if name == "thyroid":
        data = {"path": "data/raw/thyroid.csv", "label": "diagnosis"}
        project = Project.make(
            folder / "s", small("logistic") | {"studies": {name: {"data": data}}}
        )
        project.run()
        new = pl.read_csv(project / data["path"]).drop("diagnosis").tail(100)
        models = {"logistic": MODELS["logistic"]}
    new = new.with_columns(one.scatter([1], None) for one in new[:, :-1])
    risks = {title: predicted(project, new, model, folder) for model, title in models.items()}
    assert all(own[1][0] is None and own[0][0] is not None for own in risks.values())
    return project, name, new, risks


def test_the_page(browser, case):
    project, name, new, risks = case
    page = opened(browser, project, 390, file=f"{name}/calculator.html")
    for title, expected in risks.items():
        shown = risks_on_page(page, title, new)
        for found, right in zip(shown, expected, strict=True):
            assert found == pytest.approx([one for one in right if one is not None], abs=1e-6)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert re.search(r"(?s)research tool.*fitted on \d+ cases.*AUC 0\.\d+", page.inner_text("main"))
    assert page.faults == []


def test_the_page_checks_what_is_typed(browser, clinic):
    page = opened(browser, clinic, 390, file="clinic/calculator.html")
    for field in page.locator("#fields input[id]").all():
        field.fill("1")
    said = {}
    for typed in ("61.5", "61,5", "615", "1,200", "61 y", "1e999"):
        page.get_by_label(AGE).fill(typed)
        said[typed] = page.inner_text("output")
    assert said["61.5"] == said["61,5"] and "Risk of ill" in said["61,5"]
    assert said["615"] == "Correct or confirm age to see the risk."
    assert "Unusual" not in said["61.5"]
    assert {said[one] for one in ("1,200", "61 y", "1e999")} == {"Correct age to see the risk."}
    page.get_by_role("button").click()
    assert "Enter more" in page.inner_text("output")


def test_the_workbook(case, tmp_path):
    project, name, new, risks = case
    rows = filled_form(project / f"reports/{name}/calculator.xlsx", new, tmp_path)
    for title, expected in risks.items():
        for found, right in zip(risks_in_form(rows, title), expected, strict=True):
            wanted = ["Too few values" if one is None else one for one in right]
            assert list(found) == pytest.approx(wanted, abs=1e-6)


def test_neither_holds_a_patients_value_and_names_stay_text(clinic):
    with zipfile.ZipFile(clinic / "reports/clinic/calculator.xlsx") as book:
        parts = "".join(book.read(name).decode() for name in book.namelist())
    assert not [one for one in re.findall("<f>(.*?)</f>", parts) if "cmd" in one or "North" in one]
    for text in (parts, (clinic / "reports/clinic/calculator.html").read_text()):
        assert "North *" in text and "research tool" in text
        assert not [secret for secret in SECRETS if secret in text]


def test_the_importance_file_has_every_model_and_no_formula(clinic):
    found = pl.read_csv(clinic / "reports/clinic/importance.csv")
    assert found.columns == ["model", "attribute", "importance", "low", "high"]
    assert set(found["model"]) == set(clinic.metrics()["clinic"])
    assert found["attribute"][0] == AGE and not found["attribute"].str.starts_with("=").any()
