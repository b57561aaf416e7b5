"""With a dictionary, the report is in its words everywhere but in the traces."""

import csv
import io
import json
import re
from dataclasses import asdict, replace
from html import unescape

import clinic_table
import pytest
from ruamel.yaml import YAML

import roughdx
from roughdx.audit import shown
from roughdx.provenance.facts import Column, Facts, Table
from roughdx.provenance.ledger import Ledger
from roughdx.report.page import render
from roughdx.report.sections.formulas import stacking
from roughdx.report.view import Page
from roughdx.report.wording import WordedFacts


def table(name, rows, study="s", **styles):
    columns = {key: Column(key, styles.get(key, "name")) for row in rows for key in row}
    made = Table(name, columns)
    for number, row in enumerate(rows):
        made.add(f"{study}.{name}.{number}", row, [])
    return asdict(made)


def dictionary(labels, levels, study="s"):
    """The dictionary's tables. `labels` has each column's label and unit."""
    columns = [{"attribute": name, "label": a, "unit": b} for name, (a, b) in labels.items()]
    meanings = [
        {"attribute": name, "level": level, "meaning": meaning}
        for name, codes in levels.items()
        for level, meaning in codes.items()
    ]
    return [table("dictionary", columns, study), table("dictionary_levels", meanings, study)]


LABELS = {
    "a": ("Albumin", "g/L"),
    "b": ("Bilirubin, total", "mg/dL"),
    "a + b": ("Sum", None),
    "x AND y, z": ("Both", None),
    "sbp": ("Pressure", "mmHg"),
    "dbp": ("Pressure", "mmHg"),
    "kg": ("Weight", "kg"),
    "lb": ("Weight", "lb"),
    "route": ("Referral", None),
    "dx": ("Death", None),
}
LEVELS = {
    "route": {"2": "GP", "a": "Ambulance", "1": "Self", "level 2": "Ward"},
    "dx": {"1": "died", "All": "lived"},
}


def facts_with(*tables):
    about = table("about", [{"outcome": "dx"}])
    return Facts({"s/step": [about, *dictionary(LABELS, LEVELS), *tables]})


def texts(name, rows, column, **styles):
    facts = WordedFacts(facts_with(table(name, rows, **styles)))
    return [row[column].text for row in facts.table("s", name)]


def test_a_column_a_level_and_a_class_of_one_spelling_keep_their_own_words():
    row = {"attribute": "route", "level": "1", "truth": "1", "test": "a"}
    said = [texts("card", [row], column)[0] for column in row]
    assert said == ["Referral", "Self", "died", "a"]
    assert texts("card", [row | {"level": "a"}], "level") == ["Ambulance"]


def test_two_columns_with_one_label_are_told_apart():
    rows = [{"attribute": name} for name in ("sbp", "dbp", "kg", "lb")]
    assert texts("cohort", rows, "attribute") == [
        *("Pressure (sbp) (mmHg)", "Pressure (dbp) (mmHg)"),
        *("Weight (kg)", "Weight (lb)"),
    ]


def test_joined_names_are_split_where_the_columns_end():
    sets = [("a + b", 1), ("a + b", 2), ("a + b + route", 2)]
    rows = [{"attribute": names, "attributes": count} for names, count in sets]
    said = texts("importance", rows, "attribute", attributes="count")
    assert said == ["Sum", "Albumin + Bilirubin, total", "Sum + Referral"]
    reducts = [{"names": "x AND y, z, a", "size": 2}, {"names": "a, b", "size": 2}]
    said = texts("whole_reduct", reducts, "names", size="count")
    assert said == ["Both, Albumin", "Albumin; Bilirubin, total"]


def test_a_rules_conditions_have_labels_units_and_meanings():
    rules = {
        "-1.5 < a ≤ 3e+05 AND route is a": "-1.5 < Albumin ≤ 3e+05 g/L AND Referral is Ambulance",
        "route is not 1 AND x AND y, z > 2": "Referral is not Self AND Both > 2",
        "a + b > 1": "Sum > 1",
        "always": "always",
    }
    rows = [{"condition": condition} for condition in rules]
    assert texts("rules", rows, "condition", condition="text") == list(rules.values())


def test_subgroups_have_units_and_the_dictionarys_order():
    groups = {"route": ["1", "2", "(missing)"], "a": ["below 3", "3 to below 5", "5 or more"]}
    rows = [{"column": name, "group": group} for name in groups for group in groups[name]]
    assert texts("subgroups", rows, "group") == [
        *("GP", "Self", "(missing)"),
        *("below 3 g/L", "3 to below 5 g/L", "5 g/L or more"),
    ]


def test_a_model_named_after_a_column_takes_its_label():
    rows = [{"model": name} for name in ("kg", "score_a", "logistic", "mine")]
    said = texts("models", rows, "model", model="model")
    assert said == ["Weight (kg)", "Existing score (Albumin)", "Logistic regression", "mine"]


def test_a_class_named_all_does_not_rename_the_column_of_all_cases():
    classes = table("classes", [{"name": "All"}, {"name": "1"}])
    groups = table("cohort_groups", [{"name": name} for name in ("All", "All", "1")])
    rows = WordedFacts(facts_with(classes, groups)).table("s", "cohort_groups")
    assert [row["name"].text for row in rows] == ["All", "lived", "died"]


def test_a_hidden_level_is_named_only_in_files_that_stay_out_of_git():
    facts = facts_with(table("card", [{"attribute": "route", "level": "level 2", "code": 2}]))
    for levels, said in (({}, "level 2"), ({"route": {2: "a"}}, "Ambulance")):
        page = Page(facts, levels)
        assert page.text(page.facts["s.card.0.level"]) == said


@pytest.mark.parametrize(
    ("first", "second", "both"),
    [
        ({"test": "≥", "cut": 1}, {"test": "≥", "cut": 2}, True),
        ({"test": "≥", "cut": 1}, {"test": "<", "cut": 2}, True),
        ({"test": "≥", "cut": 2}, {"test": "<", "cut": 2}, False),
        ({"test": "is", "code": 1}, {"test": "is", "code": 2}, False),
        ({"test": "is", "code": 1}, {"test": "is not", "code": 2}, True),
        ({"test": "≥", "cut": 1}, {"test": "≥", "cut": 2, "attribute": "b"}, False),
    ],
)
def test_the_card_knows_when_two_lines_both_count(first, second, both):
    card = table("card", [{"attribute": "a"} | line for line in (first, second)])
    assert bool(stacking(facts_with(card).table("s", "card"))) == both


def read_by_people(page):
    """The page's text, and each text of its charts, without the traces and the facts' ids."""
    specs = json.loads(re.search(r'id="charts">(.*?)</script>', page, re.DOTALL)[1])
    charts = re.sub(r'"fact": "[^"]*"', "", json.dumps(specs, ensure_ascii=False))
    text = re.sub("<[^>]*>", "", page[page.index("<main>") : page.index("</main>")])
    return unescape(text) + charts.replace('\\"', '"')


def left_in(text, names):
    return [name for name in names if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text)]


def test_no_raw_name_or_code_is_left_outside_the_traces(clinic, tmp_path):
    project = clinic.copy(tmp_path / "clinic")
    wards = "North *, Heart | =1+1, Lung | Sud-Öst, Skin | " + f"{clinic_table.RARE_LEVEL}, Eye"
    entries = [
        (clinic_table.AGE, "Age at entry", "years", ""),
        (clinic_table.MARKER, "=Marker <i>{x}", "<u>g/L", ""),
        (clinic_table.WARD, "Unit", "", wards),
        ("smoker", "Tobacco", "", "yes, current | no, never"),
        ("dx", "Diagnosis", "", "well, healthy | ill, sepsis"),
    ]
    with (project / "dictionary.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("column", "label", "unit", "levels"), *entries])
    params = YAML(typ="safe").load(project / "params.yaml")
    ((study, settings),) = params["studies"].items()
    settings["data"]["dictionary"] = "dictionary.csv"
    project.write_params(params)
    names = [*(entry[0] for entry in entries), *clinic_table.WARDS, "ill", "yes", "“well”"]
    assert left_in(read_by_people((clinic / "reports/report.html").read_text()), names) == names

    project.run()
    page = (project / "reports/report.html").read_text()
    text = read_by_people(page)
    assert left_in(text, [*names, '"well"', "Eye"]) == []
    assert "Age at entry (years)" in text and "Mean risk of sepsis" in text
    assert "Marker <i>" not in page and "<u>g/L" not in page
    assert "Cases labelled ill." in page.partition('id="traces"')[2]
    assert f'href="{study}/calculator.html#points"' in page

    folder = project / "reports" / study
    pictures = "".join(path.read_text() for path in folder.glob("charts/*.svg"))
    table_one = (folder / "table1.csv").read_text()
    assert "Age at entry (years)" in pictures
    assert left_in(unescape(pictures) + table_one, [*names, "well", "Eye"]) == []
    lines = list(csv.reader(io.StringIO(table_one)))
    assert [line[1] for line in lines if line[0] == "Tobacco"] == ["current", "never", "missing"]
    assert not any(cell.startswith("=") for line in lines for cell in line)

    assert "and its charts, are those facts" in project.call("roughdx", "verify")
    assert "Risk by Age at entry" in roughdx.load(project.folder).charts


def test_rules_and_reducts_are_labelled_and_still_verify(study):
    raw = Ledger.load(study / "reports/provenance.json").of(["wisconsin"])
    attributes = raw.facts.table("wisconsin", "cohort_differences")
    names = [row.get("attribute") for row in attributes]
    labels = {name: (f"Feature {number}", "marks") for number, name in enumerate(names)}
    step = attributes[0].step
    tables = raw.tables[step] + dictionary(labels, {}, "wisconsin")
    ledger = replace(raw, tables=raw.tables | {step: tables})
    page = render(ledger, "")
    # The methods take their labels during the run, which had no dictionary.
    text = read_by_people(re.sub(r'(?s)<p class="methods">.*?</p>', "", page))
    assert left_in(text, names) == []
    assert re.search(r"IF .*Feature \d [>≤] \d+ marks", text)
    assert "and its charts, are those facts" in shown.report(ledger, lambda _: page.encode())
