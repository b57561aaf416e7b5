"""Each shortcut that makes a long table quick to read gives what the obvious way gives."""

import csv
import io

import numpy as np
import polars as pl
import pytest

from roughdx.data.tables import by_column, delimited, splitting
from roughdx.data.tables.assemble import Records, assemble
from roughdx.data.tables.clean import examine
from roughdx.data.tables.leaks import counts_by_value
from roughdx.data.tables.marks import without_usual_marks
from roughdx.data.tables.new_cases import Schema, read_new
from roughdx.data.tables.numbers import MISSING, NumberReader
from roughdx.data.tables.reading import read_cells
from roughdx.data.tables.spec import Data
from roughdx.data.tables.spelling import levels_of
from roughdx.data.tables.spreadsheet import as_text, inert
from roughdx.errors import RoughdxError

CELLS = ["", "12", "2.5", "x^2", "a b", "#", "é", " 3", "4\t", "\xa0", "\x0b", "\ufeff", "'"]
QUOTED = ['"a"', '""', '" a"', '"a,b"', '"a;b"', '"a""b"', '"a\nb"', 'a"b', ' "a"', '"a"b', '"']


def contents(grid):
    return grid.cells.rows(), grid.lines.tolist(), grid.fields.tolist()


@pytest.mark.parametrize("block", [1, 2**18])
def test_polars_splits_as_the_csv_module_does(block, monkeypatch):
    monkeypatch.setattr(splitting, "_BLOCK", block)
    rng, taken = np.random.default_rng(block), []
    for _ in range(600):
        delimiter = str(rng.choice(list(",;\t|^]")))
        pool = [*rng.choice(CELLS, 3), *rng.choice(QUOTED, rng.integers(2))]
        lines = (rng.choice(pool, rng.integers(5)) for _ in range(rng.integers(1, 6)))
        text = "".join(delimiter.join(line) + "\n" for line in lines)
        grid = splitting.split_plain(text.encode(), "t.csv", delimiter, '"')
        if grid is not None:
            rows = csv.reader(
                io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True
            )
            slow = delimited.grid_of_rows((row or [""] for row in rows), "t.csv")
            assert contents(grid) == contents(slow), text
        taken.append((grid is not None, '"' in text))
    assert set(taken) == {(True, True), (True, False), (False, True)}


def test_real_files_are_split_as_the_csv_module_splits_them(outside_data, monkeypatch):
    def read(path):
        try:
            table = read_cells(Data(path=str(path)))
        except RoughdxError as error:
            return str(error)
        return table.columns, table.rows()

    folders = (outside_data / folder for folder in ("faults", "saved-forms"))
    paths = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    quick = list(map(read, paths))
    monkeypatch.setattr(delimited, "split_plain", lambda *_: None)
    assert paths
    assert quick == list(map(read, paths))


def test_a_header_that_starts_like_a_compressed_file_is_text(saved):
    assert read_cells(saved("x^2,dx\n4,a\n")).to_dicts() == [{"x^2": "4", "dx": "a"}]


def test_every_usual_mark_is_found_among_numbers():
    table = pl.DataFrame({f"^{mark}$": ["-1.5", mark.upper(), "9", None] for mark in MISSING})
    for column in without_usual_marks(table):
        assert column.to_list() == ["-1.5", None, "9", None]


@pytest.mark.parametrize("decimal", [None, ".", ","])
def test_the_first_cells_settle_thousands_marks_as_all_cells_would(decimal, monkeypatch):
    rng = np.random.default_rng(0)
    pool = ["1.234", "12.000", "0.123", "1.5", "123", "7", "1e3", "1.234e1", "-.5", "inf", None]
    columns = [
        pl.Series([pool[at] for at in rng.integers(len(pool), size=3)], dtype=pl.String)
        for _ in range(150)
    ]
    reader = NumberReader(pl.DataFrame(), np.arange(3), Data(path="t.csv", decimal=decimal))
    quick = [vars(reader.read(cells)) for cells in columns]
    monkeypatch.setattr(NumberReader, "_may_mark_thousands", lambda *_: True)
    np.testing.assert_equal(quick, [vars(reader.read(cells)) for cells in columns])


def test_classes_are_counted_at_each_value():
    rng = np.random.default_rng(0)
    for _ in range(50):
        values, y = rng.choice([np.nan, -0.0, 0, 1, 2.5, -3], 12), rng.integers(3, size=12)
        distinct = sorted(set(values[~np.isnan(values)]))
        counts = [[sum((values == value) & (y == k)) for k in range(3)] for value in distinct]
        assert counts_by_value(values, y, 3).tolist() == counts


@pytest.mark.parametrize("with_ids", [False, True])
def test_rows_are_flagged_as_comparing_every_pair_would(with_ids):
    rng, rows = np.random.default_rng(0), 300
    X = rng.choice([np.nan, -np.nan, 0.0, -0.0, 1], (rows, 5), p=[0.3, 0.3, 0.15, 0.15, 0.1])
    labels = [["a", "b", None][at] for at in rng.choice(3, rows, p=[0.85, 0.05, 0.1])]
    ids = [f"p{at}" if at and with_ids else None for at in rng.integers(30, size=rows)]
    keys = pl.Series(ids, dtype=pl.String) if with_ids else None
    records = Records(X, list("vwxyz"), [None] * 5, pl.Series("dx", labels), keys)
    cases, account = assemble(records, Data(path="t.csv", label="dx"), levels_of(records.labels))

    used = [at for at in range(rows) if labels[at]]
    patients = [ids[at] or at for at in used]
    assert cases.groups.tolist() == list(map(list(dict.fromkeys(patients)).index, patients))
    seen, expected = set(), []
    for at, patient in zip(used, patients, strict=True):
        visits = [
            labels[row] for row, other in zip(used, patients, strict=True) if other == patient
        ]
        line = str(X[at] + 0), labels[at], with_ids and patient
        repeat = line in seen and not np.isnan(X[at]).all()
        expected.append((len(visits) > 1, len(set(visits)) > 1, repeat))
        seen.add(line)
    assert account.flags[used]["shared_id", "mixed_id", "exact_repeat"].rows() == expected
    assert any(repeat for *_, repeat in expected)


def test_threads_change_no_case_and_no_message(saved, monkeypatch):
    rng = np.random.default_rng(0)
    columns = {name: rng.normal(50, 5, 60).round(2).tolist() for name in "uvw"}
    columns |= {"site": rng.choice(["arm", "leg"], 60), "dx": rng.choice(["a", "b", ""], 60)}
    columns["u"][:9] = [-999] * 9
    spec = saved(columns)
    faulty = saved(columns | {name: ["high", *columns[name][1:]] for name in "uw"}, "new.csv")

    def read():
        cases, account = examine(spec, need_positive=False)
        new = read_new(spec, Schema.of(cases))
        with pytest.raises(RoughdxError, match=r"(?s)'u'.*'w'") as fault:
            read_new(faulty, Schema.of(cases))
        return cases.X, account.columns, new.X, new.replaced["u"].to_list(), str(fault.value)

    alone = read()
    monkeypatch.setattr(by_column, "FEWEST_ROWS", 1)
    np.testing.assert_equal(read(), alone)


def test_every_cell_that_could_run_as_a_formula_is_made_text():
    cells = [chr(code) + rest for code in [*range(256), 0x3000] for rest in ("", "1", "=1")]
    assert inert(pl.DataFrame({"id": cells}))["id"].to_list() == list(map(as_text, cells))
