"""Both calculators give the risks that `predict` gives."""

import re
import zipfile

import openpyxl
import polars as pl
import pytest
from clinic_table import AGE, SECRETS, table
from pages import converted, opened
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
        page.select_option("#model", label=title)
        shown = page.evaluate(
            """(rows) => rows.map((row) => {
                for (const label of document.querySelectorAll("#fields label[for]")) {
                    label.control.value = row[label.textContent] ?? "";
                    label.control.dispatchEvent(new Event("input", { bubbles: true }));
                }
                for (const tick of document.querySelectorAll(".confirm input")) tick.click();
                return [...document.querySelectorAll("[data-risk]")].map((it) => +it.dataset.risk);
            })""",
            new.to_dicts(),
        )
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
    book = openpyxl.load_workbook(project / f"reports/{name}/calculator.xlsx")
    for label, _, *cells in book["Patients"].iter_rows():
        column = (label.value or "").removeprefix("Confirm ")
        for cell, value in zip(cells, new[column], strict=True) if column in new else ():
            cell.value = value
            cell.data_type = "s" if isinstance(value, str) else "n"
    book.save(tmp_path / "filled.xlsx")
    sheet = openpyxl.load_workbook(
        converted(tmp_path / "filled.xlsx", "xlsx"), data_only=True
    ).active
    for title, expected in risks.items():
        lines = [row[2:] for row in sheet.values if row[1] == title and row[0].startswith("Risk")]
        for found, right in zip(zip(*lines, strict=True), expected, strict=True):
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
