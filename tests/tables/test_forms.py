"""The same records, however they were saved, give the same cases."""

import csv
import io

import numpy as np
import polars as pl
import pytest
import xlsxwriter
import xlwt
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from project import ROOT

from roughdx.data.tables import grid
from roughdx.data.tables.clean import clean
from roughdx.data.tables.reading import read_table
from roughdx.errors import RoughdxError

RAW = (ROOT / "data/samples/breast-cancer-wisconsin.data").read_text()
RECORDS = [line.split(",") for line in RAW.split()]
NAMES = ["PatientID", "Gravité", *"bcdefghi", "dx"]
TABLE = [NAMES, *RECORDS]
TITLE = [["Biopsies, 1992"], ["dx"], []]


def text(rows, delimiter=",", end="\n"):
    return "".join(delimiter.join(row) + end for row in rows)


def respelt(change):
    return [NAMES, *([cell if cell == "?" else change(cell) for cell in row] for row in RECORDS)]


def typed(rows):
    return [[int(cell) if cell.isdigit() else cell for cell in row] for row in rows]


def xlsx(**sheets):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return file.getvalue()


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("cases")
    for at, row in enumerate(rows):
        for place, cell in enumerate(row):
            sheet.write(at, place, cell)
    book.save(file := io.BytesIO())
    return file.getvalue()


def parquet(dtype):
    pl.read_csv(text(TABLE).encode(), null_values="?").cast(dtype).write_parquet(
        file := io.BytesIO()
    )
    return file.getvalue()


FORMS = {
    "plain": lambda: text(TABLE),
    "decimal commas": lambda: text(respelt(lambda cell: cell + ",0"), ";", "\r\n"),
    "old Mac": lambda: text(TABLE, "|", "\r"),
    "aligned": lambda: text(TABLE, "   "),
    "BOM and quotes": lambda: "\ufeff" + text([[f'"{cell}" ' for cell in row] for row in TABLE]),
    "UTF-16": lambda: text(TABLE, "\t").encode("utf-16"),
    "Windows-1252": lambda: text(TABLE).encode("cp1252"),
    "GBK": lambda: text([["编号", "肿块厚度", "细胞大小", *NAMES[3:]], *RECORDS]).encode("gbk"),
    "titles and blanks": lambda: text([*TITLE, *TABLE[:9], [" "], [""] * 11, *TABLE[9:], []]),
    "stray spaces": lambda: text(respelt(lambda cell: f" {cell}\t")),
    "empty last column": lambda: text([[*row, ""] for row in TABLE]),
    "label first": lambda: text([[row[-1], *row[:-1]] for row in TABLE]).replace("?", "NA"),
    "row names": lambda: text([[str(at or ""), *row] for at, row in enumerate(TABLE)]),
    "write.table": lambda: text(
        [NAMES, *([str(at), *row] for at, row in enumerate(RECORDS, 1))], " "
    ),
    "xlsx": lambda: xlsx(notes=[["From the clinic"]], cases=TITLE + typed(TABLE), empty=[]),
    "xlsx of text": lambda: xlsx(cases=TABLE),
    "xls": lambda: xls(typed(TABLE)),
    "Parquet": lambda: parquet(pl.Int64),
    "Parquet of floats": lambda: parquet(pl.Float32),
    "no header": lambda: text([["Biopsies"], *RECORDS]),
    "no header in xlsx": lambda: xlsx(cases=typed(RECORDS)),
    "t.arff": lambda: "".join(f"@ATTRIBUTE '{name}' real\n" for name in NAMES) + "@data\n%\n" + RAW,
}


@pytest.mark.parametrize("form", FORMS)
def test_the_699_records_in_any_form(saved, wisconsin, form):
    label = "11" if "no header" in form else "DX"
    cases, account = clean(saved(FORMS[form](), form, label=label, positive="4"))
    ids = list(dict.fromkeys(row[0] for row in RECORDS))
    np.testing.assert_array_equal(cases.X, wisconsin[0])
    np.testing.assert_array_equal(cases.y, wisconsin[1])
    assert cases.groups.tolist() == [ids.index(row[0]) for row in RECORDS]
    assert cases.rows.tolist() == list(range(1, 700))
    assert cases.features[0] == {"GBK": "肿块厚度"}.get(
        form, "Gravité" if label == "DX" else "column_2"
    )
    assert len(account.ids) == 699


@pytest.mark.parametrize(
    ("name", "label", "features", "classes", "missing"),
    [
        ("kaggle_data.csv", "diagnosis", 30, {"B": 357, "M": 212}, 0),
        ("semicolon_BreastCancer.csv", "Class", 9, {"0": 444, "1": 239}, 0),
        ("r_rownames_BreastCancer.csv", "malignant", 9, {"0": 444, "1": 239}, 0),
        ("tab_decimal_comma_wdbc.txt", "diagnosis", 30, {"B": 357, "M": 212}, 0),
        ("utf16_chinese_tumour.txt", "肿瘤性质", 6, {"0": 211, "1": 358}, 0),
        ("weka_breast-w.arff", "Class", 9, {"benign": 458, "malignant": 241}, 16),
        ("breast-cancer-wisconsin.xlsx", "11", 9, {"2": 458, "4": 241}, 0),
        ("kidney_disease.csv", "classification", 24, {"ckd": 250, "notckd": 150}, 1012),
    ],
)
def test_real_files(saved, outside_data, name, label, features, classes, missing):
    content = (outside_data / "saved-forms" / name).read_bytes()
    cases, account = clean(saved(content, name, label=label), need_positive=False)
    assert dict(zip(cases.classes, np.bincount(cases.y), strict=True)) == classes
    assert cases.X.shape == (len(account.flags), features)
    assert np.isnan(cases.X).sum() == missing
    assert not any(column.gives_away for column in account.columns)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(*[st.text('xé中 ,;"\n\t', max_size=6)] * 2), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
)
def test_what_a_csv_writer_wrote_is_read_back(saved, rows, delimiter):
    rows = [[f"[{cell}]".replace('" ', '"') for cell in row] for row in rows]
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows([["a", "dx"], *rows])
    table = read_table(saved(file.getvalue(), delimiter=delimiter, encoding="utf-8"))
    assert list(map(list, table.rows())) == rows


def test_a_workbook_keeps_every_digit_and_leading_zeros(saved):
    rows = [
        ["id", "a", "b", "c", "dx"],
        ["007", 1e-12, 1.025, "1.025", "x"],
        ["008", 1 / 3, 980, "980", "y"],
    ]
    cases, account = clean(saved(xlsx(one=rows), id="id", decimal=","), need_positive=False)
    assert cases.X.tolist() == [[1e-12, 1.025, 1025], [1 / 3, 980, 980]]
    assert account.ids.to_list() == ["7", "8"]
    assert read_table(saved(xlsx(one=rows)))["id"].to_list() == ["007", "008"]


def test_arff_may_hold_quoted_text(saved):
    content = "@relation r\n@attribute 'a b' string\n@attribute dx{x,y}\n@data\n'é, d\\'or', x\n?,y"
    table = read_table(saved(content, "t.arff"))
    assert table.to_dict(as_series=False) == {"a b": ["é, d'or", None], "dx": ["x", "y"]}


def test_columns_never_makes_a_case_of_a_header(saved):
    assert read_table(saved("a,dx\n1,x\n", columns=["b", "dx"])).rows() == [("1", "x")]
    with pytest.raises(RoughdxError, match="no column 'q'"):
        clean(saved("a,dx\n1,x\n2,y\n", columns=["p", "q"], label="q"))


def test_a_column_named_like_a_missing_mark_keeps_its_name(saved):
    assert read_table(saved("Na,dx\nNA,-\n")).to_dicts() == [{"Na": None, "dx": "-"}]


@pytest.mark.parametrize(
    ("content", "message", "remedy", "rows"),
    [
        (xlsx(a=[["dx"], ["x"]], b=[["dx"], ["y"]]), "data.sheet.*a, b", {"sheet": "B"}, [("y",)]),
        ("1,2,z\n3,4,5\n", "row 1.*column 3.*--header", {"header": True}, [("3", "4", "5")]),
        (xlsx(a=[[], [1, "z"], [2, 3]]), "row 2.*--header", {"header": 2}, [("2", "3")]),
        ("a:dx\n1:x\n", "--delimiter", {"delimiter": ":"}, [("1", "x")]),
        ("Да,б\n1,x\n".encode("cp1251"), "--encoding", {"encoding": "cp1251"}, [("1", "x")]),
    ],
    ids=["sheet", "header", "header row", "delimiter", "encoding"],
)
def test_a_doubt_names_the_setting_that_resolves_it(saved, content, message, remedy, rows):
    with pytest.raises(RoughdxError, match=message):
        clean(saved(content))
    assert read_table(saved(content, **remedy)).rows() == rows


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n,,\n", "is empty"),
        ("a,dx\n", "no data rows"),
        ("a,b,dx\n1,2,x\n3,4,y\n5,6", "data row 3.*cut short"),
        ("a,b,dx\n1,2,x\n3,4,5,y\n5,6,x\n", "data row 2.*4 fields"),
        ('a,dx,note\n1,x,"open\n2,y,\n', "row 2.*quotation"),
        (xlsx(a=TABLE[:3])[:900], "cut short"),
        (xls(TABLE[:3])[:900], "cut short"),
        (parquet(pl.Int64)[:900], "cut short"),
        (bytes(range(256)) * 9, "not delimited text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_a_broken_file_is_refused(saved, content, message):
    with pytest.raises(RoughdxError, match=message):
        read_table(saved(content))


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CELLS", "MAX_COLUMNS"])
@pytest.mark.parametrize("form", ["plain", "xlsx of text", "Parquet"])
def test_a_file_past_a_limit_is_refused(saved, monkeypatch, limit, form):
    monkeypatch.setattr(grid, limit, 10)
    with pytest.raises(RoughdxError, match="limit"):
        read_table(saved(FORMS[form]()))


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from([*'12,,,;\n\n\n" ?.-é\0\\', "dx", "id", "1,5", "a,dx\n1,x\n2,y\n"]))
)
def test_any_text_gives_cases_or_a_message(saved, pieces):
    try:
        cases, _ = clean(saved("".join(pieces)), need_positive=False)
    except RoughdxError as error:
        assert "t.csv" in str(error)
    else:
        assert cases.X.shape == (len(cases.y), len(cases.features))
