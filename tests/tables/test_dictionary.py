import csv
import io

import numpy as np
import openpyxl
import polars as pl
import pyreadstat
import pytest
from ruamel.yaml import YAML

from roughdx.analyses.dictionary import dictionary_tables
from roughdx.cli.inspect import describe
from roughdx.cli.starter.dictionary import starter_dictionary
from roughdx.data.tables.clean import clean
from roughdx.data.tables.described import described_columns
from roughdx.data.tables.dictionary import Entry, read_dictionary, require_one_sheet
from roughdx.data.tables.external import read_external
from roughdx.data.tables.spec import Data, External
from roughdx.data.tables.subgroups import read_subgroups
from roughdx.errors import RoughdxError
from roughdx.provenance.keys import HOME

HEADER = "column,label,unit,levels,low,high\n"
ROWS = [
    HEADER.strip().split(","),
    ["route", "Referral, by whom", "", "3, Self | 1, GP | 2, Ward; or clinic | 4, Other", "", ""],
    ["age", "Age", "µs", "", "0.5", "120"],
]
ROUTES = {"3": "Self", "1": "GP", "2": "Ward; or clinic", "4": "Other"}


def patients(seed=0, rows=60):
    rng = np.random.default_rng(seed)
    return {
        "age": rng.uniform(20, 90, rows).round(2).tolist(),
        "route": rng.choice([1.0, 2.0, 3.0], rows).tolist(),
        "dx": rng.choice(["ill", "well"], rows).tolist(),
    }


FIRST_THREE = patients()["route"].index(3) + 1


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture
def study(saved, tmp_path):
    def make(lines, table=None, **settings):
        (tmp_path / "d.csv").write_text(HEADER + lines, "utf-8")
        path = str(tmp_path / "d.csv")
        return saved(table or patients(), positive="ill", dictionary=path, **settings)

    return make


def described(spec):
    return described_columns(spec, spec.dictionary, clean(spec)[0])


@pytest.mark.parametrize(
    "content",
    [
        as_csv(ROWS).encode(),
        as_csv(ROWS, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
        as_csv(ROWS, delimiter=";").replace("0.5", "0,5").encode("cp1252"),
        as_csv(ROWS, delimiter="\t").encode("utf-16"),
        as_csv([["Our columns"], [], *(row[::-1] for row in ROWS), [""] * 6]).encode(),
        as_csv([[at or "", *(c or "NA" for c in row)] for at, row in enumerate(ROWS)]).encode(),
        as_csv(ROWS).replace("column,label", "Column ,LABEL").encode(),
    ],
)
def test_it_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "d.csv").write_bytes(content)
    assert read_dictionary(str(tmp_path / "d.csv")) == [
        Entry("route", "Referral, by whom", levels=ROUTES),
        Entry("age", "Age", "µs", low=0.5, high=120),
    ]


def test_a_workbook_is_read_but_git_gets_none_with_other_sheets(tmp_path):
    book, path = openpyxl.Workbook(), str(tmp_path / "d.xlsx")
    for row in [*ROWS[:2], ["age", "Age", None, None, 0.5, 120]]:
        book.active.append(row)
    book.save(path)
    require_one_sheet(path)
    assert read_dictionary(path)[1] == Entry("age", "Age", low=0.5, high=120)
    book.create_sheet("patients").append(["Ann", 61])
    book.save(path)
    with pytest.raises(RoughdxError, match="several sheets"):
        require_one_sheet(path)


def test_levels_make_a_category_in_their_order(study):
    spec = study(as_csv(ROWS[1:]))
    cases = clean(spec)[0]
    assert cases.levels == [None, ["3", "1", "2"]]
    assert [float(cases.levels[1][int(at)]) for at in cases.X[:, 1]] == patients()["route"]
    ignored = spec.model_copy(update={"ignore": ["route"]})
    (groups,) = read_subgroups(ignored, ["route"], clean(ignored)[0], "subgroups")
    assert groups.names == ["3", "1", "2"]


@pytest.mark.parametrize(
    ("lines", "settings", "message"),
    [
        ("agee,Age,,,,", {}, "column 'agee'.* has no such column.*age"),
        ("age,A\nAGE,B", {}, "same column"),
        ('route,,,"1, a | 2, b"', {}, f"leave out '3.0', first in data row {FIRST_THREE}\\."),
        ("route,,,1, a | 2, b | 3, c,,", {}, "needs quotes"),
        ('route,,,"1, a | 1.0, b"', {}, "twice"),
        ("route,,,1=a; 2=b; 3=c", {}, "write its levels as in"),
        ("route,,,1|2|3", {"numeric": ["route"]}, "levels, and data.numeric"),
        ("route,,,,1,3", {"categorical": ["route"]}, "a low or a high, and data.categorical"),
        ("age,,,,0,60", {}, "64.59 in data row 1 is not possible.* allows 0 to 60"),
        ("age,,,,9,1", {}, "should be below"),
        ("age,,,,none,", {}, "row 2 .*low should be a number"),
        ('age,,,,0,"1,000"', {}, "thousands or decimals"),
        ('dx,,,"ill, Sepsis"', {}, "leave out 'well'"),
        ('dx,,,"ill, well | well, ill"', {}, "another class"),
    ],
)
def test_a_fault_is_named(study, lines, settings, message):
    with pytest.raises(RoughdxError, match=message):
        described(study(lines, **settings))


@pytest.mark.parametrize(("column", "value"), [("age", 560), ("route", 7)])
def test_an_impossible_value_in_the_external_set_is_an_error(study, saved, column, value):
    spec, later = study(as_csv(ROWS[1:])), patients(seed=1)
    later["route"][0] = 4  # Possible, though new to the study.
    assert read_external(spec, External(path=saved(later, "e.csv").path)).unseen == 1
    later[column][4] = value
    with pytest.raises(RoughdxError, match=f"'{column}': .* in data row 5 is not possible"):
        read_external(spec, External(path=saved(later, "e.csv").path))


def test_the_outcome_is_described_by_class_and_hidden_levels_stay_out_of_the_facts(study):
    lines = 'DX,Sepsis,,"ill, Septic | well, Not septic"\nroute,,,"1, Dr Ames | 2, no | 3, yes"'
    entries = described(study(lines, classes={"ill": "sick", "well": "fit"}))
    assert entries[0] == Entry("dx", "Sepsis", levels={"sick": "Septic", "fit": "Not septic"})
    for is_shown in (True, False):
        rows = dictionary_tables("s", entries, "dx", is_shown)[1].rows
        meanings = {row["cells"]["meaning"] for row in rows}
        assert ("Dr Ames" in meanings, "Septic" in meanings) == (is_shown, True)


def test_redcaps_dictionary_is_read_as_exported(study, tmp_path):
    table = patients() | {"signs___1": [0, 1, 1] * 20, "smokes": [0, 1] * 30}
    spec = study("", table)
    headings = ["Variable / Field Name", "Form Name", "Field Type", "Field Label"]
    headings += ["Choices, Calculations, OR Slider Labels", "Field Note"]
    headings += ["Text Validation Type OR Show Slider Number"]
    headings += ["Text Validation Min", "Text Validation Max"]
    fields = [
        ["seen", "a", "text", "Date", "", "", "date_ymd", "2020-01-01", "today"],
        ["age", "a", "text", "<p>Age &amp;\nso on</p>", "", "years", "number", "0", "120"],
        ["bmi", "a", "calc", "BMI", "round([w]/[h], 1)", "", "", "", ""],
        ["route", "a", "radio", "Route", "1, GP|2, Ward|3, Self", "Ask twice", "", "", ""],
        ["signs", "a", "checkbox", "Signs", "1, Fever", "", "", "", ""],
        ["smokes", "a", "yesno", "Smokes?", "", "", "", "", ""],
    ]
    (tmp_path / "d.csv").write_bytes(as_csv([headings, *fields]).encode("utf-8-sig"))
    yes_no = {"0": "No", "1": "Yes"}
    assert described(spec) == [
        Entry("age", "Age & so on", "years", {}, 0, 120, True),
        Entry("route", "Route", "", {"1": "GP", "2": "Ward", "3": "Self"}, optional=True),
        Entry("signs___1", "Signs: Fever", "", yes_no, optional=True),
        Entry("smokes", "Smokes?", "", yes_no, optional=True),
    ]


def started(spec, path):
    path.write_bytes(starter_dictionary(spec, *clean(spec)))
    return {entry.column: entry for entry in read_dictionary(str(path))}


def test_a_new_dictionary_has_the_files_units_and_no_value(saved, tmp_path):
    table = patients()
    ages = table["age"]
    table |= {"Bilirubin (mg/dL)": ages[::-1], "=dose": [f"{age} mg" for age in np.roll(ages, 7)]}
    with_units = {name: ["years" * (name == "age"), *cells] for name, cells in table.items()}
    entries = started(saved(with_units, positive="ill"), tmp_path / "d.csv")
    assert {name: (entry.label, entry.unit) for name, entry in entries.items() if entry.unit} == {
        "age": ("", "years"),
        "Bilirubin (mg/dL)": ("Bilirubin", "mg/dL"),
        "=dose": ("", "mg"),
    }
    text = (tmp_path / "d.csv").read_text()
    assert "\n'=dose," in text
    assert not any(map(str.isdigit, text))


def test_a_new_dictionary_has_the_labels_of_spss_but_no_rare_level(tmp_path):
    table = pl.DataFrame(patients() | {"seen_by": [1.0, 2.0] * 29 + [3.0, 1.0]})
    labels = {"route": {1: "Ward", 2: "GP", 3: "Self"}, "seen_by": {1: "A", 2: "B", 3: "Dr Rare"}}
    path = str(tmp_path / "t.sav")
    titles = {"age": "Age at entry (years)"}
    pyreadstat.write_sav(table, path, column_labels=titles, variable_value_labels=labels)
    spec = Data(path=path, label="dx", positive="ill")
    entries = started(spec, tmp_path / "d.csv")
    assert entries["age"] == Entry("age", "Age at entry", "years")
    assert entries["route"].levels == {"1": "Ward", "2": "GP", "3": "Self"}
    assert "Rare" not in (tmp_path / "d.csv").read_text()
    spec = spec.model_copy(update={"dictionary": str(tmp_path / "d.csv")})
    assert clean(spec)[0].levels[1] == list(described(spec)[1].levels) == ["Ward", "GP", "Self"]


def test_inspect_points_out_codes_until_they_have_levels(study):
    assert "read as measurements: route." in describe(*clean(study("")))
    assert "read as measurements" not in describe(*clean(study("route,,,1|2|3")))


@pytest.mark.parametrize("name", ["wisconsin", "wdbc", "thyroid"])
def test_a_shipped_dictionary_labels_every_attribute_and_changes_no_case(name, monkeypatch):
    monkeypatch.chdir(HOME)
    spec = Data(**YAML(typ="safe").load(HOME / "params.yaml")["studies"][name]["data"])
    cases, bare = clean(spec)[0], clean(spec.model_copy(update={"dictionary": None}))[0]
    for field in ("X", "y", "groups"):
        np.testing.assert_array_equal(getattr(cases, field), getattr(bare, field))
    assert (cases.levels, cases.classes) == (bare.levels, bare.classes)
    assert {entry.column for entry in described(spec) if entry.label} > set(cases.features)
