"""Files with comments, legends, totals, value labels or old encodings."""

import io
import json
from zipfile import ZipFile

import numpy as np
import polars as pl
import pyreadstat
import pytest
import xlsxwriter
from pages import converted
from project import Project

from roughdx.data.tables.clean import clean
from roughdx.data.tables.new_cases import Schema, read_new
from roughdx.data.tables.reading import read_table
from roughdx.data.tables.spec import Data
from roughdx.errors import RoughdxError

RNG = np.random.default_rng(0)
CASES = pl.DataFrame(
    {
        "patient": [f"P{number}" for number in RNG.permutation(900)[:40]],
        "age": RNG.integers(30, 80, 40),
        "crp": RNG.normal(9, 2, 40).round(1),
        "dx": RNG.integers(2, size=40),
    }
)
TEXT = CASES.write_csv()


def cleaned(spec):
    return clean(spec, need_positive=False)


def assert_same_cases(spec, unlabelled=0):
    cases, account = cleaned(spec)
    assert cases.X.tolist() == CASES["age", "crp"].to_numpy().tolist()
    assert cases.y.tolist() == CASES["dx"].to_list()
    assert account.flags["unlabelled"].sum() == unlabelled


def xlsx():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([CASES.columns, *CASES.rows()]):
            sheet.write_row(at, 0, row)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "features"),
    [
        ("xls-with-theme.xls", 3),
        ("hash-headers.txt", 3),
        ("legend-below.xlsx", 4),
        ("summary-rows-below.xlsx", 3),
    ],
)
def test_files_from_outside_have_their_sixty_cases(outside_data, name, features):
    cases, _ = cleaned(Data(path=str(outside_data / "faults" / name), label="dx"))
    assert (cases.X.shape, len(cases.classes)) == ((60, features), 2)


@pytest.mark.parametrize(
    "text",
    [
        "#Patient,Age,CRP,Dx\n#Code,Years,Marker,Finding\n#STRING,NUMBER,NUMBER,STRING\n#1,1,1,1\n"
        + TEXT,
        "# One; two; three; four; five\n" * 120 + TEXT,
        "# Age, CRP, dx, and more\n" * 70 + TEXT.replace(",", "\t"),
        "## format 2\n## by hand\n#" + TEXT,
        TEXT.replace("patient", "#").replace("\nP", "\n#"),
    ],
    ids=["described", "long", "commas", "commented header", "ids"],
)
def test_comments_above_the_header_are_skipped(saved, text):
    assert_same_cases(saved(text))


@pytest.mark.parametrize(
    "footer",
    [
        ",Key,,Key\n,in years,,0 = well\n,,,1 = ill\n",
        "Legende:,,,\n,,gesund,0\n,,krank,1\n",
        "Total,2200,360.5,19\n",
        "Min,30,4.1,0\nMax,79,13.2,1\n",
        "Mittelwert,55.2,9.01,0.48\nMedian,55,9,0\nn,40,40,40\n",
        "合计,2200,360.5,19\n",
        ",2200,360.5,19\n,55.2,9.01,0.48\n",
        ",2200,360.5,19\n,55.2,9.01,\n",
        "Average (n=40),55,9,1\n",
        "Mean ± SD,55 ± 9,9.0 ± 2.1,0\n",
        "Mean,52,8.5,0\nMean,58,9.5,1\n",
        f",{CASES['age'].mean():.2f},{CASES['crp'].mean():.2f},1\n",
        f"All,{CASES['age'].sum()},{CASES['crp'].sum():.1f},1\n"
        f"Genel,{CASES['age'].mean():.2f},{CASES['crp'].mean():.3f},0\n",
        "(40 rows affected)\n",
        "Source: the ward's register, 2020\n# end\n",
    ],
)
def test_notes_below_the_cases_are_rows_without_a_label(saved, footer):
    assert_same_cases(saved(TEXT + footer), unlabelled=footer.count("\n"))


@pytest.mark.parametrize(
    "last",
    [
        "Max,50,9.5,1\n",
        "P1000,50,9.5,l\n",
        "P1000,,,1\n",
        "P1000,200,99.5,1\n",
        "P1000,50,9.5,\n",
        "P1000,200,99.5,2\nP1001,210,98.5,2\nP1002,220,97.5,2\n",
        f"P1000,{CASES['age'].mean():.0f},{CASES['crp'].mean():.1f},1\n",
        "Max,50,9.5,1\nMax,51,9.1,1\n",
    ],
    ids=["name", "mistyped label", "gaps", "extreme", "new case", "rare class", "average", "twice"],
)
def test_an_unusual_last_case_is_no_note(saved, last):
    rows = [tuple(cell or None for cell in line.split(",")) for line in last.splitlines()]
    assert read_table(saved(TEXT + last)).rows()[40:] == rows


def test_a_category_called_total_is_no_heading(saved):
    kinds = ["Partial"] * 37 + ["Total (open)", "Total", "Total"]
    table = CASES.with_columns(patient=pl.Series(kinds)).rename({"patient": "resection"})
    assert read_table(saved(table.write_csv()))["resection"].to_list() == kinds


def test_an_xls_file_may_hold_a_zip_archive(saved, tmp_path):
    saved(xlsx(), "t.xlsx")
    with ZipFile(theme := io.BytesIO(), "w") as archive:
        archive.writestr("theme/theme1.xml", "<theme/>")
    content = converted(tmp_path / "t.xlsx", "xls").read_bytes()
    assert_same_cases(saved(content + theme.getvalue().ljust(512, b"\0"), "t.xls"))


@pytest.mark.parametrize(("part", "name"), [("content.xml", "ods"), ("xl/workbook.bin", "xlsb")])
def test_sheets_whose_percentages_cannot_be_seen_are_refused_by_name(saved, part, name):
    with ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(part, "")
    with pytest.raises(RoughdxError, match=rf"\({name}\)\. That format is not supported.*xlsx"):
        read_table(saved(file.getvalue()))


@pytest.mark.parametrize("form", ["sav", "dta", "xport"])
@pytest.mark.parametrize(
    ("encoding", "word"),
    [("latin-1", "Größe"), ("windows_1251", "боль"), ("euc_kr", "통증"), ("mac_roman", "fièvre")],
)
def test_statistical_files_take_pythons_names_of_encodings(saved, tmp_path, form, encoding, word):
    raw, path = word.encode(encoding), tmp_path / "made"
    table = CASES.with_columns(sign=pl.lit("Q" * len(raw) + "x"))
    getattr(pyreadstat, f"write_{form}")(table, path)
    content = path.read_bytes().replace(b"Q" * len(raw), raw)
    assert read_table(saved(content, encoding=encoding))["sign"][0] == word + "x"
    with pytest.raises(RoughdxError, match=r"data in utf-8\. Set data\.encoding"):
        read_table(saved(content, encoding="utf-8"))


def test_a_portable_file_needs_no_encoding(saved, tmp_path):
    pyreadstat.write_por(CASES, tmp_path / "made")
    assert_same_cases(saved((tmp_path / "made").read_bytes(), encoding="latin-1"))


WARDS = {1: "east", 2: "north", 3: "west"}


@pytest.mark.parametrize(
    ("measure", "labels", "values", "levels"),
    [
        ("nominal", WARDS, [1, 2, 3, 4], ["4", "east", "north", "west"]),
        ("nominal", WARDS, [0, 0, 0, 1, 2], ["0", "east", "north"]),
        ("unknown", WARDS, [1, 2, 3, 4], ["4", "east", "north", "west"]),
        ("scale", WARDS, [1, 2, 3, 4], None),
        ("ordinal", {1: "none", 4: "worst"}, [1, 2, 3, 4], None),
        ("nominal", {1: "none", 8: "worst"}, range(1, 9), None),
    ],
)
def test_a_value_without_a_label_does_not_make_a_category_a_number(
    tmp_path, measure, labels, values, levels
):
    def written(table):
        about = {"variable_value_labels": {"ward": labels}, "variable_measure": {"ward": measure}}
        pyreadstat.write_sav(table, tmp_path / "t.sav", **about)
        return Data(path=str(tmp_path / "t.sav"), label="dx")

    table = CASES.with_columns(ward=np.resize(values, 40))
    cases, _ = cleaned(written(table))
    assert cases.levels[-1] == levels
    for rows in (slice(1), slice(3, 5)):
        assert read_new(written(table[rows]), Schema.of(cases)).X.tolist() == cases.X[rows].tolist()


def test_inspect_gives_json_for_an_id_on_first_rows_only(tmp_path):
    visits = CASES.select(pl.all().repeat_by(3).explode())
    first = pl.int_range(pl.len()) % 3 == 0
    visits.with_columns(pl.when(first).then("patient")).write_csv(tmp_path / "t.csv")
    shown = Project(tmp_path).call("roughdx", "inspect", "t.csv", "--label", "dx", "--json")
    assert json.loads(shown)["groups"] == 40


def test_inspect_gives_json_for_the_file_from_outside(outside_data, tmp_path):
    path = outside_data / "faults/id-on-first-row-json.csv"
    shown = Project(tmp_path).call("roughdx", "inspect", path, "--label", "dx", "--json")
    assert json.loads(shown)["groups"] == pl.read_csv(path)["Subject ID"].count()


def test_a_total_is_no_case_where_a_blank_label_means_no(saved):
    ticked = CASES.with_columns(dx=pl.when(pl.col("dx") == 1).then(pl.lit("Y"))).write_csv()
    cases, _ = cleaned(saved(ticked + "Total,2200,360.5,19\n", keep=["dx"]))
    assert cases.y.tolist() == CASES["dx"].to_list()
