"""New cases are read as the study recorded, and every replaced value is named."""

import os

import numpy as np
import openpyxl
import polars as pl
import pytest
from pages import converted, opened
from project import Project, small
from studies import settings_of

from roughdx.cli.overwriting import refuse_needed
from roughdx.data.tables.clean import clean
from roughdx.data.tables.spec import Data
from roughdx.errors import RoughdxError
from roughdx.models.predicting import data_spec, predict
from roughdx.models.saved import SavedModel
from roughdx.models.saving import model_file

USUAL = {
    **{"creatinine": "90", "chol": "200", "BP": "130/80", "dose": "40 mg", "ef": "0.55"},
    **{"smoker": "Y", "fever": "TRUE", "cough": "1", "metastasis": "no", "hiv": "0"},
}


def ward(rows=160, seed=0):
    """Made-up patients, typed in every way that a study records."""
    rng = np.random.default_rng(seed)
    ill = rng.random(rows) < 0.45

    def often():
        return rng.random(rows) < 0.3 + 0.3 * ill

    high, low = rng.integers(100, 160, rows) + 10 * ill, rng.integers(60, 99, rows)
    return pl.DataFrame(
        {
            "creatinine": rng.normal(80 + 25 * ill, 15).round(1),
            "chol": np.r_[999, 999, -9, -9, rng.integers(150, 300, rows - 4)],
            "BP": list(map("{}/{}".format, high, low)),
            "dose": [f"{n} mg" for n in rng.integers(10, 90, rows)],
            "ef": rng.uniform(0.3, 0.7, rows).round(2),
            "smoker": ["Y" if smokes else None for smokes in often()],
            "fever": np.where(often(), "TRUE", "FALSE"),
            "cough": often() * 1,
            "metastasis": ["yes"] + ["no"] * (rows - 1),
            "hiv": [0] * (rows - 1) + [1],
            "dx": np.where(ill, "ill", "well"),
        }
    )


def logistic_of(path, **settings):
    cases, _ = clean(Data(path=str(path), label="dx", positive="ill", **settings))
    training = settings_of("logistic")
    fitted = training.build(cases, "all").fit(cases.X, cases.y)
    lineage = {
        "step": {"id": "s/train_baseline/cv.logistic", "params": {}},
        "upstream": {"clean": {"params": {}}},
    }
    return SavedModel(model_file(fitted, training.model, cases, lineage))


@pytest.fixture(scope="module")
def predicted(tmp_path_factory):
    """The output for the usual patient, with the given changes in each row."""
    folder = tmp_path_factory.mktemp("reading")
    ward().write_csv(folder / "ward.csv")
    model = logistic_of(folder / "ward.csv", missing=["n.d."])

    def of(*changes, without=()):
        rows = pl.DataFrame([USUAL | change for change in changes]).drop(without)
        rows.write_csv(folder / "new.csv")
        return predict(model, data_spec(model, str(folder / "new.csv"), {})).to_dicts()

    return of


@pytest.mark.parametrize(
    ("column", "typed", "meant", "remark"),
    [
        ("chol", "999", None, "chol: 999 read as missing"),
        ("creatinine", "-9", None, "creatinine: -9 read as missing"),
        ("creatinine", "n.d.", None, "creatinine: n.d. read as missing"),
        ("creatinine", ">100", "100", "creatinine: >100 read as 100"),
        ("ef", "62%", "0.62", "ef: 62% read as 0.62"),
        ("fever", "1", "TRUE", "fever: 1 read as TRUE"),
        ("fever", "nein", "FALSE", "fever: nein read as FALSE"),
        ("fever", "maybe", None, "fever: maybe is a new category, read as missing"),
        ("cough", "FALSE", "0", "cough: FALSE read as 0"),
        ("smoker", None, "no", "smoker: a blank read as no"),
        ("smoker", "x", "Y", "smoker: x read as yes"),
        ("metastasis", "yes", None, "metastasis: yes was too rare in the study, read as missing"),
        ("hiv", "1", None, "hiv: 1 was too rare in the study, read as missing"),
        ("dose", "40", "40 MG", None),
        ("BP", "130 / 80", "130/80", None),
    ],
)
def test_a_replaced_value_is_named(predicted, column, typed, meant, remark):
    first, second = predicted({column: typed}, {column: meant})
    assert first["probability_ill"] == second["probability_ill"]
    assert (first["replaced"], second["replaced"]) == (remark, None)
    doubted = "rare" in str(remark) or "new" in str(remark)
    assert first["out_of_range_columns"] == (column if doubted else None)


@pytest.mark.parametrize("extreme", ["777", "998", "999", "9999"])
def test_a_real_extreme_is_used_and_flagged(predicted, extreme):
    (row,) = predicted({"creatinine": extreme})
    assert (row["predicted"], row["out_of_range_columns"]) == ("ill", "creatinine")
    assert (row["missing_values"], row["replaced"]) == (0, None)


def test_a_tick_that_is_not_known_is_missing(predicted):
    assert predicted({"smoker": "?"})[0]["missing_columns"] == "smoker"


def test_a_one_beside_a_two_is_not_taken_for_yes(predicted):
    assert [row["out_of_range"] for row in predicted({"fever": "1"}, {"fever": "2"})] == [True] * 2


def test_a_pair_may_come_as_its_halves(predicted):
    halves = {"BP (systolic)": "130", "BP (diastolic)": "80"}
    assert predicted(halves, without=["BP"]) == predicted({})


def test_what_the_study_could_not_have_meant_is_refused_all_at_once(predicted):
    with pytest.raises(RoughdxError, match=r"(?s)'130'.*'2 g'.*'0.5%'.*'F'"):
        predicted({"BP": "130", "dose": "2 g", "ef": "0.5%", "cough": "F"})


def test_the_files_of_new_patients(outside_data):
    def made(study, new, **settings):
        model = logistic_of(outside_data / "faults" / study, **settings)
        return predict(model, data_spec(model, str(outside_data / "faults" / new), {}))

    high = made("labs.csv", "labs-new-high-creatinine.csv", ignore=["hospital"])
    assert high.select("predicted", "out_of_range_columns").rows() == [("ill", "creatinine")] * 8
    rare = made("one-patient-findings.csv", "one-patient-findings-new.csv", ignore=["centre"])
    assert rare["out_of_range_columns"].to_list() == [None, "metastasis", "hiv"]
    assert "metastasis: yes" in rare["replaced"][1]


def test_no_spelling_of_a_needed_file_is_overwritten(tmp_path, monkeypatch):
    study = tmp_path / "study"
    needed = ["../table.csv", "later.csv", "cells/a.png", "data/raw/old.csv", "Snakefile"]
    needed += ["models/s/auto.onnx", "reports/metrics.json", "table.csv.dvc", "mine/model.py"]
    needed += ["weights.csv"]
    for name in [*needed, "out.csv", "reports/risks.csv"]:
        (study / name).parent.mkdir(parents=True, exist_ok=True)
        (study / name).write_text("row,predicted,out_of_range,\n" if "risks" in name else "a\n")
    (study / "ours.py").write_text("WEIGHTS = 'weights.csv'")
    (study / "params.yaml").write_text(
        "models: {m: {kind: custom, estimator: ours.Model}}\n"
        "studies: {s: {data: {path: ../table.csv}, external: {path: later.csv}},"
        " t: {data: {path: cells}}, u: {data: {path: unpulled.csv}}}"
    )
    (study / "soft.csv").symlink_to("../table.csv")
    (study / "folder").symlink_to(tmp_path)
    os.link(tmp_path / "table.csv", study / "hard.csv")
    monkeypatch.chdir(study)
    spellings = ["soft.csv", "hard.csv", "folder/table.csv", "mine/../later.csv", "unpulled.csv"]
    for name in [*needed, *spellings, "params.yaml"]:
        for path in (study / name, (study / name).relative_to(study)):
            with pytest.raises(RoughdxError, match="reads or needs"):
                refuse_needed(path, "new.csv", None)
    for name in ("out.csv", "reports/risks.csv", "data/raw/fresh.csv"):
        refuse_needed(study / name, "new.csv", None)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(RoughdxError, match="reads or needs"):
        refuse_needed(tmp_path / "table.csv", "new.csv", "study/models/s/auto.onnx")


NEW = pl.DataFrame(
    [USUAL | change for change in ({}, {"chol": "999"}, {"smoker": None}, {"dose": "-9"})]
)
TYPED = NEW.drop("BP").with_columns(
    pl.lit("130").alias("BP (systolic)"),
    pl.lit("80").alias("BP (diastolic)"),
    dose=pl.col("dose").str.strip_suffix(" mg"),
    smoker=pl.col("smoker").replace("Y", "yes"),
)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A study whose label is ticked, and whose external set spells yes and no in other ways."""
    data = {"path": "data/raw/ward.csv", "label": "dx", "positive": "Y", "keep": ["dx"]}
    study = {"data": data, "external": {"path": "data/raw/later.csv"}}
    project = Project.make(
        tmp_path_factory.mktemp("ward") / "s", small("logistic") | {"studies": {"ward": study}}
    )
    ward().with_columns(dx=pl.when(dx="ill").then(pl.lit("Y"))).write_csv(project / data["path"])
    later = ward(80, seed=1).with_columns(
        dx=(pl.col("dx") == "ill").cast(int), fever=(pl.col("fever") == "TRUE").cast(int)
    )
    later.write_csv(project / "data/raw/later.csv")
    project.run()
    NEW.write_csv(project / "new.csv")
    project.call("roughdx", "predict", "new.csv", "-o", "out.csv")
    return project, pl.read_csv(project / "out.csv")["probability_Y"].to_list()


def test_the_external_set_is_read_as_the_study_was(run):
    (folder,) = (run[0] / "results").glob("ward/*/read_external/*")
    found, right = pl.read_parquet(folder / "cases.parquet"), ward(80, seed=1)
    assert found["class"].to_list() == (right["dx"] == "ill").to_list()
    assert found["x7"].to_list() == right["smoker"].is_not_null().to_list()
    assert found["x8"].to_list() == (right["fever"] == "TRUE").to_list()
    assert found["x2"].is_nan().sum() == 4


def test_force_does_not_replace_the_table(run):
    project, table = run[0], "data/raw/ward.csv"
    before = (project / table).read_bytes()
    said = project.call("roughdx", "predict", "new.csv", "-o", table, "--force", fails=True)
    assert "reads or needs" in said and (project / table).read_bytes() == before


def test_the_page_applies_the_reading(browser, run):
    project, risks = run
    page = opened(browser, project, 390, file="ward/calculator.html")
    assert " mg." in page.inner_text("#fields")
    # A tick that nobody has looked at yet is unknown, and not a no.
    assert page.get_by_label("smoker").locator(":checked").inner_text().startswith("Unknown")
    for row, risk in zip(TYPED.to_dicts(), risks, strict=True):
        for label in page.locator("#fields label").all_inner_texts():
            field = page.get_by_label(label, exact=True)
            is_list = field.evaluate("(it) => it.tagName") == "SELECT"
            (field.select_option if is_list else field.fill)(row[label] or "")
        assert float(page.get_attribute("[data-risk]", "data-risk")) == pytest.approx(
            risk, abs=1e-6
        )
    assert "-9 means unknown" in page.inner_text("#fields")


def test_the_workbook_applies_the_reading(run, tmp_path):
    project, risks = run
    book = openpyxl.load_workbook(project / "reports/ward/calculator.xlsx")
    for label, _, *cells in book["Patients"].iter_rows():
        if label.value in TYPED:
            typed = TYPED[label.value]
            numbers = typed.cast(float, strict=False)
            for cell, value in zip(cells, numbers if numbers.count() else typed, strict=False):
                cell.value = value
    book.save(tmp_path / "filled.xlsx")
    sheet = openpyxl.load_workbook(converted(tmp_path / "filled.xlsx", "xlsx"), data_only=True)
    assert [cell.value for cell in sheet.active[3][2:6]] == pytest.approx(risks, abs=1e-6)
