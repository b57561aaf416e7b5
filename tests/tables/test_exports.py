"""What statistics packages, REDCap, Weka and spreadsheets export."""

import gzip
import io
from zipfile import ZipFile

import polars as pl
import pyreadstat
import pytest
import xlsxwriter
import xlwt

from roughdx.data.tables.clean import clean
from roughdx.data.tables.reading import read_table
from roughdx.errors import RoughdxError

CODED = pl.DataFrame({"id": [7.0, 7, 8], "pain": [1.0, 3, 5], "a": [0.1, 2, 55], "dx": [1.0, 1, 2]})
LABELS = {"dx": {1: "well", 2: "ill"}, "pain": {1: "none", 5: "worst"}}


def zipped(parts):
    with ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("form", "options", "a", "dx"),
    [
        ("sav", {"variable_value_labels": LABELS, "missing_ranges": {"a": [55]}}, None, "ill"),
        ("dta", {"variable_value_labels": LABELS}, 55, "ill"),
        ("xport", {}, 55, 2),
        ("por", {}, 55, 2),
    ],
)
def test_a_statistics_package(saved, tmp_path, form, options, a, dx):
    getattr(pyreadstat, f"write_{form}")(CODED, tmp_path / "made", **options)
    content = (tmp_path / "made").read_bytes()
    table = read_table(saved(content))
    assert table.row(0)[:3] == pytest.approx((7, 1, 0.1))
    assert table.row(2) == (8, 5, a, dx)
    assert read_table(saved(content, numeric=["dx"])).row(2)[3] == 2
    with pytest.raises(RoughdxError, match="cut short"):
        read_table(saved(content[:300]))


@pytest.mark.parametrize(
    ("rows", "second"),
    [
        ("1,p,x % first\n2,'q % r',y % it's", ("2", "q % r", "y")),
        ("1\tp\tx\n2\tq r\ty", ("2", "q r", "y")),
        ("1 p x\n2 'q r' y", ("2", "q r", "y")),
        ("1,'p',x\n2 , \"q, 'r'\",\ty", ("2", "q, 'r'", "y")),
        ("{0 1, 1 p}\n{1 'q r', 2 y}", ("0", "q r", "y")),
        ("1,p,x,{1}\n<null>, q, y", (None, "q", "y")),
    ],
)
def test_arff_and_keel_by_any_file_name(saved, rows, second):
    head = "% note\n@relation r\n@attribute a integer[0,9]\n@attribute b string\n"
    content = f"{head}@attribute dx{{x, y}}\n@inputs a, b\n@outputs dx\n@data\n{rows}\n"
    assert read_table(saved(content, "t.dat")).rows() == [("1", "p", "x"), second]
    with pytest.raises(RoughdxError, match="row 3: instance weights"):
        read_table(saved(content + "1,p,x,{5}"))


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("id,Labs,,dx\n,Na,K,", ["id", "Na", "K", "dx"]),
        ("id,Labs,Labs,dx\nid,Na,K,dx", ["id", "Na", "K", "dx"]),
        (",Labs,,Outcome\nid,Na,K,dx", ["id", "Na", "K", "dx"]),
        (",Left,Right,\nid,size,size,dx", ["id", "Left size", "Right size", "dx"]),
        ("id,Na,K,dx\nNumber,Sodium,Potassium,Diagnosis", ["id", "Na", "K", "dx"]),
        ("Study of 2024,,,\nid,b,b,dx", ["id", "b", "b (2)", "dx"]),
        ("id,b,B,dx", ["id", "b", "B", "dx"]),
    ],
)
def test_headers_of_two_rows_and_repeated_names(saved, header, names):
    table = read_table(saved(f"{header}\n1,140,4.1,x\n2,138,3.9,y\n3,141,4.4,x\n"))
    assert (table.columns, len(table)) == (names, 3)


def test_a_repeated_name_must_be_given_by_number(saved):
    content = "b,b,c,C,dx\n1,2,3,4,x\n5,6,7,8,y\n"
    with pytest.raises(RoughdxError, match="columns 1 and 2"):
        clean(saved(content, ignore=["b"]))
    assert clean(saved(content, ignore=["2", "C"], positive="x"))[0].X.tolist() == [[1, 3], [5, 7]]


@pytest.mark.parametrize(
    "header",
    [
        "kod,redcap_event_name,redcap_repeat_instance,a,pain___1,labs_complete,dx,end_complete",
        "Kod,Event Name,Repeat Instance,a,pain___1,Complete?,dx,Complete?",
    ],
)
def test_a_redcap_export(saved, header):
    rows = "4,base,1,1.5,0,2,x,2\n4,later,2,2.5,1,0,x,2\n9,base,1,3.5,0,2,y,1\n"
    cases, _ = clean(saved(f"{header}\n{rows}", positive="x"))
    assert (cases.features, cases.groups.tolist()) == (["a", "pain___1"], [0, 0, 1])


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("'a','dx'\n'o, k','x'\n", "o, k"),
        ("a,dx\n'tis,x\n5',y\n", "'tis"),
        ("a,dx\nd'or,x\n", "d'or"),
    ],
)
def test_apostrophes_quote_only_whole_fields(saved, content, first):
    assert read_table(saved(content))["a"][0] == first


@pytest.mark.parametrize("form", ["xlsx", "xls"])
def test_a_percentage_is_the_number_that_the_sheet_shows(saved, form):
    file = io.BytesIO()
    book = xlsxwriter.Workbook(file) if form == "xlsx" else xlwt.Workbook()
    sheet = book.add_worksheet() if form == "xlsx" else book.add_sheet("s")
    for place, (name, shown) in enumerate({"a": "0%", "b": "0.0%", "c": '0.00"%"'}.items(), 1):
        style = book.add_format({"num_format": shown}) if form == "xlsx" else xlwt.easyxf("", shown)
        for row, value in enumerate([name, 0.07, 0.01025], 1):
            sheet.write(row, place, value, style)
    for row, label in enumerate(["dx", "x", "y"], 1):
        sheet.write(row, 4, label)
    book.close() if form == "xlsx" else book.save(file)
    cases, _ = clean(saved(file.getvalue(), positive="x"))
    assert cases.X.tolist() == [[7, 7, 0.07], [1.025, 1.025, 0.01025]]


def test_an_unknown_error_a_stray_cell_and_an_empty_template_change_nothing(saved):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        book.add_worksheet().write_row(0, 0, ["a", "dx"])
        sheet = book.add_worksheet()
        for at, row in enumerate([["a", "dx"], *[[1.5, "x"], [1.5, "y"]] * 6]):
            sheet.write_row(at, 0, row)
        sheet.write_formula(1, 0, "=1/0", None, "#DIV/0!")
        sheet.write(5, 4, 3)
    archive = ZipFile(file)
    parts = {name: archive.read(name).replace(b"#DIV/0!", b"#NEW!") for name in archive.namelist()}
    cases, account = clean(saved(zipped(parts), positive="x"))
    assert (cases.features, len(cases.y), account.columns[0].missing) == (["a"], 12, 1)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"%PDF-1.7\n", "PDF"),
        (b'[{"a": 1, "dx": "x"}]', "JSON"),
        (b"<html><table><tr><td>dx", "web page"),
        (gzip.compress(b"a,dx\n1,x\n", mtime=0), "compressed"),
        (zipped({"word/document.xml": ""}), "Word"),
        (zipped({"t.csv": "a,dx"}), "zip archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unsupported_format_is_named(saved, content, name):
    with pytest.raises(RoughdxError, match=f"{name}.*not supported"):
        read_table(saved(content, "t.xls"))
