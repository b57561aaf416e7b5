"""A nurse enters a lab report into the calculators of a made-up study that has a dictionary."""

import itertools
import re
import zipfile

import numpy as np
import openpyxl
import polars as pl
import pytest
from pages import converted, opened
from project import Project, small

DICTIONARY = """column,label,unit,levels,low,high
age,Age,years,,18,110
bili,Bilirubin,mg/dL,,0,
alb,Albumin,g/dL,,,
edema,Oedema,,"0, none | 1, mild | 2, =severe <b>",,
dx,Outcome,,"0, survival | 1, death",,
"""
AGE, BILIRUBIN, ALBUMIN = "Age (years)", "Bilirubin (mg/dL)", "Albumin (g/dL)"
COLUMNS = {AGE: "age", BILIRUBIN: "bili", ALBUMIN: "alb", "Oedema": "edema", "spiders": "spiders"}
WORDS = {"Oedema": ["none", "mild", "=severe <b>"], "spiders": ["0 (no)", "1 (yes)"]}
WELL = {AGE: 45, BILIRUBIN: 1.0, ALBUMIN: 3.9, "Oedema": 0, "spiders": 0}
PATIENTS = {
    "well": WELL,
    "ill": {AGE: 70, BILIRUBIN: 9.0, ALBUMIN: 2.9, "Oedema": 2, "spiders": 1},
    "half": {AGE: 45, BILIRUBIN: 1.0, ALBUMIN: 3.5},
    "ill, one unknown": {AGE: 70, BILIRUBIN: 9.0, ALBUMIN: 2.9, "Oedema": 2},
    "17 µmol/L": WELL | {BILIRUBIN: 17},
    "90 µmol/L": WELL | {BILIRUBIN: 90},
    "560": WELL | {AGE: 560},
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    rng, rows = np.random.default_rng(0), 600
    age, bili = rng.normal(52, 9, rows).clip(25, 80), rng.lognormal(0.6, 1.1, rows).clip(0.3, 28)
    albumin, edema = rng.normal(3.5, 0.4, rows), rng.integers(3, size=rows)
    spiders = rng.integers(2, size=rows)
    odds = (age - 52) / 12 + 1.3 * np.log(bili) - (albumin - 3.5) + 0.8 * edema + spiders - 2.8
    values = age, bili.round(1), albumin.round(2), edema, spiders
    table = pl.DataFrame(dict(zip(COLUMNS.values(), values, strict=True)))
    data = {"path": "data/raw/liver.csv", "label": "dx", "positive": "1"}
    study = {"data": data | {"dictionary": "dictionary.csv"}, "threshold": {"sensitivity": 0.9}}
    params = small("logistic") | {"studies": {"liver": study | {"models": ["logistic", "points"]}}}
    params["models"] = {name: {"kind": name} for name in ("logistic", "points")}
    made = Project.make(tmp_path_factory.mktemp("liver") / "s", params)
    table.with_columns(dx=(rng.logistic(size=rows) < odds) * 1).write_csv(made / data["path"])
    (made / "dictionary.csv").write_text(DICTIONARY)
    made.run()
    return made


@pytest.fixture(scope="module")
def risks(project):
    """What `predict` gives each patient by the logistic model."""
    new = pl.DataFrame(list(PATIENTS.values()), infer_schema_length=None).rename(COLUMNS)
    new.write_csv(project / "new.csv")
    project.call("roughdx", "predict", "new.csv", "--model", "logistic", "-o", "out.csv")
    return dict(zip(PATIENTS, pl.read_csv(project / "out.csv")["probability_1"], strict=True))


@pytest.fixture
def page(browser, project):
    phone = opened(browser, project, 390, 750, "#logistic", "liver/calculator.html")
    yield phone
    assert phone.faults == []
    phone.close()


def enter(page, patient):
    """Fill in those of the patient's fields that are on show, and return the result."""
    for label, value in patient.items():
        field = page.get_by_label(label, exact=True)
        if field.count() and label in WORDS:
            field.select_option(label=WORDS[label][value])
        elif field.count():
            field.fill(str(value))
    return page.inner_text("output")


def risk(page):
    return float(page.get_attribute("[data-risk]", "data-risk"))


def test_the_fields_have_labels_units_and_choices(page):
    assert page.locator("#fields label").all_inner_texts() == list(COLUMNS)
    for label, words in WORDS.items():
        options = page.get_by_label(label).locator("option").all_inner_texts()
        assert options == ["Unknown or not listed", *words]
    enter(page, PATIENTS["half"] | {AGE: ""})
    assert not re.search(r"\d\.\d{5}|\b(bili|alb|edema|dx)\b", page.inner_text("main"))


@pytest.mark.parametrize(("name", "side"), [("well", "Below"), ("ill", "At or above")])
def test_a_full_patient_gets_a_risk_and_what_it_means(page, risks, name, side):
    said = enter(page, PATIENTS[name])
    assert risk(page) == pytest.approx(risks[name], abs=1e-6)
    shown = float(re.match(r"Risk of death: ([\d.]+)%", said)[1])
    assert shown == pytest.approx(100 * risks[name], abs=0.5)
    assert f"{side} the threshold" in said and "Cautions: " in said
    counts = re.search(r"caught (\d+) of (\d+) cases of death.*flagged (\d+) of (\d+) ", said)
    caught, deaths, flagged, others = map(int, counts.groups())
    errors = f"{deaths - caught} of {deaths} “death” cases and wrongly flags {flagged} of {others}"
    assert f"misses {errors}" in page.inner_text("#validation")
    assert page.locator("output").bounding_box()["height"] < 750 / 3


def test_a_half_entered_patient_gets_the_range_of_all_that_could_follow(page, risks):
    said = enter(page, PATIENTS["half"])
    assert "No verdict yet" in said and "Still unknown: Oedema; spiders." in said
    assert "Below" not in said and "above" not in said
    assert risk(page) == pytest.approx(risks["half"], abs=1e-6)
    ends = re.match(r"Risk of death: ([\d.]+)% to ([\d.]+)%", said).groups()
    completed = []
    for edema, spiders in itertools.product(range(3), range(2)):
        enter(page, {"Oedema": edema, "spiders": spiders})
        completed.append(100 * risk(page))
    assert list(map(float, ends)) == pytest.approx([min(completed), max(completed)], abs=0.5)


def test_an_unknown_value_that_cannot_change_the_verdict_does_not_hold_it_back(page):
    said = enter(page, PATIENTS["ill, one unknown"])
    assert "At or above" in said and "With 1 value unknown" in said


@pytest.mark.parametrize("model", ["Logistic regression", "Point score"])
def test_no_verdict_flips_as_the_rest_is_entered(page, model):
    page.select_option("#model", label=model)
    rng, early = np.random.default_rng(1), 0
    for _ in range(8):
        page.get_by_role("button").dispatch_event("click")
        values = rng.integers(35, 70), rng.choice([0.5, 2, 20]), 3.5, *rng.integers((3, 2))
        entries = list(zip(COLUMNS, values, strict=True))
        said = [enter(page, dict([entries[place]])) for place in rng.permutation(len(entries))]
        verdicts = re.findall("[▲▼]", "".join(said))
        assert len(set(verdicts)) == 1
        early += len(verdicts) > 1
    assert early


def test_rounding_never_puts_a_risk_on_the_wrong_side(page):
    low, high = 0.5, 20.0
    enter(page, WELL)
    for _ in range(14):
        middle = round((low + high) / 2, 6)
        said = enter(page, {BILIRUBIN: middle})
        shown, threshold = map(float, re.findall(r"([\d.]+)%", said)[:2])
        assert (shown < threshold or "just under" in said) == ("Below" in said)
        low, high = (middle, high) if "Below" in said else (low, middle)
    assert 100 * risk(page) == pytest.approx(threshold, abs=0.1)


def test_a_value_in_another_unit_stands_out_or_must_be_confirmed(page, risks):
    said = enter(page, PATIENTS["17 µmol/L"])
    assert "Raised most by Bilirubin: 17 mg/dL. Check it and its unit" in said
    assert page.locator("#reasons li").first.inner_text().startswith("Bilirubin: 17 mg/dL")
    assert enter(page, {BILIRUBIN: 90}) == "Correct or confirm Bilirubin to see the risk."
    assert "%" not in page.inner_text("form")
    page.get_by_label("I have checked: 90 mg/dL is right").check()
    assert risk(page) == pytest.approx(risks["90 µmol/L"], abs=1e-6)
    assert "Unusual in the study: Bilirubin." in page.inner_text("output")
    assert enter(page, {BILIRUBIN: 91}) == "Correct or confirm Bilirubin to see the risk."


def test_an_impossible_age_gets_no_call(page, risks):
    assert enter(page, PATIENTS["560"]) == "No call: Age must be from 18 to 110 years."
    assert page.get_by_role("checkbox").count() == 0 and risks["560"] is None
    assert "confirm Age" in enter(page, {AGE: 110})


def test_a_link_opens_the_score_and_back_and_forward_keep_one_model(page, project):
    def state():
        labels = page.locator("#fields label").all_inner_texts()
        return page.input_value("#model"), labels, enter(page, PATIENTS["ill"])

    logistic = state()
    page.goto(page.url.replace("#logistic", "#points"))
    score = state()
    assert score[0] == "Point score" and "Total points" in score[2]
    assert "Total points" not in logistic[2]
    page.go_back()
    assert state() == logistic
    page.select_option("#model", label="Point score")
    page.goto((project / "reports/liver/methods.txt").as_uri())
    page.go_back()
    assert state() == score
    page.go_forward()
    page.go_back()
    assert state() == score
    page.faults.clear()  # The visit to the other file.


def test_the_score_says_when_two_lines_count(page):
    page.select_option("#model", label="Point score")
    total = int(re.search(r"Total points: (\d+)", enter(page, PATIENTS["ill"]))[1])
    lines = page.locator("#reasons ul").last.inner_text()
    assert re.search(r"Bilirubin ≥ .*, and ≥ .*(Both|All these) lines count", lines)
    assert sum(map(int, re.findall(r"(\d+) point", lines))) == total


def test_clear_forgets_the_patient_and_returns_to_the_top(page):
    enter(page, PATIENTS["90 µmol/L"])
    page.get_by_role("checkbox").check()
    page.get_by_role("button").click()
    assert page.evaluate("scrollY") == 0 and "Enter more" in page.inner_text("output")
    assert {page.get_by_label(label, exact=True).input_value() for label in COLUMNS} == {""}
    assert "confirm Bilirubin" in enter(page, PATIENTS["90 µmol/L"])


def test_the_workbook_has_the_same_words_and_checks(page, project, risks, tmp_path):
    book = openpyxl.load_workbook(project / "reports/liver/calculator.xlsx")
    rows = {row[0].value: row[2:] for row in book["Patients"].iter_rows()}
    far = PATIENTS["90 µmol/L"]
    patients = PATIENTS | {
        "confirmed": far | {f"Confirm {BILIRUBIN}": 90},
        "changed": far | {f"Confirm {BILIRUBIN}": 80},
        "text": WELL | {ALBUMIN: "3.9 g"},
        "codes": PATIENTS["ill"],
        "unknown": PATIENTS["half"] | dict.fromkeys(WORDS, "Unknown or not listed"),
    }
    for column, (name, patient) in enumerate(patients.items()):
        for label, value in patient.items():
            cell = rows[label][column]
            is_picked = label in WORDS and name not in ("codes", "unknown")
            cell.value = WORDS[label][value] if is_picked else value
            cell.data_type = "s" if isinstance(cell.value, str) else "n"
    book.save(tmp_path / "filled.xlsx")
    sheet = openpyxl.load_workbook(converted(tmp_path / "filled.xlsx", "xlsx"), data_only=True)
    results = {
        label.partition(" of ")[0]: dict(zip(patients, cells, strict=False))
        for label, model, *cells in sheet.active.values
        if model == "Logistic regression"
    }
    refused = dict.fromkeys(("90 µmol/L", "changed"), "Correct or confirm Bilirubin")
    refused |= {"560": "No call: impossible Age", "text": "Correct Albumin"}
    same = {"confirmed": risks["90 µmol/L"], "codes": risks["ill"], "unknown": risks["half"]}
    assert results["Risk"] == pytest.approx(risks | same | refused, abs=1e-6)
    verdicts = results["At or above the threshold"]
    assert [verdicts[name] for name in ("well", "ill", "half", "ill, one unknown", "560")] == [
        *("no", "yes", "No verdict yet", "yes", None)
    ]
    ranges = results["With what is unknown, it could be"]["half"], enter(page, PATIENTS["half"])
    in_book, on_page = (list(map(float, re.findall(r"([\d.]+)%", text)[:2])) for text in ranges)
    assert in_book == pytest.approx(on_page, abs=0.55)
    assert results["Raised most by"]["17 µmol/L"] == "Bilirubin: check it"
    assert results["Unusual value"]["confirmed"] == "Bilirubin"
    assert "Risk of death" in rows and any("wrongly flagged" in (label or "") for label in rows)


def test_no_conditional_format_refers_to_another_sheet(project):
    """Excel's file format allows only a defined name there."""
    with zipfile.ZipFile(project / "reports/liver/calculator.xlsx") as book:
        form = book.read("xl/worksheets/sheet1.xml").decode()
    rules = re.findall("<formula1?>(.*?)</formula1?>", form)
    assert [rule for rule in rules if "Choices_" in rule]
    assert not [rule for rule in rules if "!" in rule]
