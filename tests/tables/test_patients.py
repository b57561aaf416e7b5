"""The rows of one patient are found, or asked about, and no predictor is taken for an id."""

import io
from decimal import Decimal

import numpy as np
import polars as pl
import pytest
import xlsxwriter
import xlwt

from benchmarks.hidden_patients import simulate
from roughdx.analyses.cohort.grouping import grouping_in_words
from roughdx.data.tables.clean import clean, examine
from roughdx.data.tables.external import read_external
from roughdx.data.tables.spec import External
from roughdx.errors import RoughdxError

PATIENTS, VISITS = 30, 4
OWNER = np.repeat(np.arange(PATIENTS), VISITS)
VISIT = np.tile(np.arange(VISITS), PATIENTS)
NUMBERS = np.random.default_rng(1).choice(900_000, PATIENTS, replace=False) + 100_000
NAMES = np.array([f"{a} {b}" for a in ("Ana", "Bo", "Cy", "Di", "Ed") for b in "KLMNOP"])


def visits(alike=True, **more):
    """Labels are noise, and the same over a patient's visits."""
    rng = np.random.default_rng(0)
    own = rng.normal(size=(3, PATIENTS))[:, OWNER] * alike
    values = 100 + 10 * (own + rng.normal(size=own.shape) * (0.05 if alike else 1))
    labels = rng.choice(["ill", "well"], PATIENTS)[OWNER]
    return dict(zip("abc", values.round(1), strict=True)) | more | {"dx": labels}


def read(spec):
    return examine(spec, need_positive=False)


@pytest.mark.parametrize("alike", [True, False])
@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("Номер карты", NUMBERS[OWNER]),
        ("lfd", OWNER + 101),
        ("Patient Name", NAMES[OWNER]),
        ("kartē", [f"QX{one:04}" for one in OWNER]),
        ("patient_id", np.where(VISIT, "", OWNER.astype(str))),
        ("lfd", np.where(VISIT, "", (OWNER + 1).astype(str))),
    ],
)
def test_an_id_is_known_under_any_name(saved, name, ids, alike):
    cases, account = clean(saved(visits(alike, **{name: ids})), need_positive=False)
    assert cases.groups.tolist() == OWNER.tolist()
    assert (cases.features, account.grouping.column) == (list("abc"), name)


def test_people_are_found_behind_an_id_of_visits(saved):
    table = visits(visit_id=np.random.default_rng(0).permutation(900)[:120], wer=NAMES[OWNER])
    assert read(saved(table))[0].groups.tolist() == OWNER.tolist()
    assert "'wer'" in read(saved(table, id="visit_id"))[1].questions[0]


@pytest.mark.parametrize("form", ["P{}_{}", "{}.{}", "V{1}-K{0}", "K{}V{}"])
def test_the_pattern_that_is_suggested_for_a_repeat_mark_finds_the_patients(saved, form):
    table = visits(id=[form.format(*one) for one in zip(OWNER + 11, VISIT + 1, strict=True)])
    (question,) = read(saved(table))[1].questions
    assert "'id'" in question and "--id-pattern" in question
    spec = saved(table, id="id", id_pattern=question.split("'")[-2])
    assert clean(spec, need_positive=False)[0].groups.tolist() == OWNER.tolist()


def test_an_id_that_the_pattern_misses_is_named(saved):
    with pytest.raises(RoughdxError, match=r"--id-pattern.*'Ana K'"):
        read(saved(visits(id=NAMES[OWNER]), id="id", id_pattern=r"\d+"))


def test_a_patient_with_another_repeat_mark_is_not_external(saved):
    table = visits(id=[f"P{one}_{time}" for one, time in zip(OWNER, VISIT, strict=True)])
    spec = saved(table | {"site": VISIT == 3}, id="id", id_pattern="(.+)_", positive="ill")
    with pytest.raises(RoughdxError, match="share an id"):
        read_external(spec, External(column="site", values=["True"]))


@pytest.mark.parametrize("shuffled", [True, False])
def test_clusters_that_no_column_explains_are_asked_about(saved, shuffled):
    order = np.random.default_rng(0).permutation(120) if shuffled else np.arange(120)
    table = {name: cells[order] for name, cells in visits().items()}
    with pytest.raises(RoughdxError, match=r"no column explains it.*--id.*--no-id"):
        clean(saved(table), need_positive=False)
    assert len(set(clean(saved(table, id=False), need_positive=False)[0].groups)) == 120


def test_blank_ids_that_nothing_explains_are_asked_about(saved):
    table = visits(False, patient_id=np.where(VISIT, "", OWNER.astype(str)))
    table["dx"] = np.random.default_rng(0).permutation(table["dx"])
    assert "'patient_id' is blank" in read(saved(table))[1].questions[0]


@pytest.mark.parametrize("form", ["xlsx", "xls"])
def test_a_merged_cell_belongs_to_all_its_rows(saved, form):
    """The table starts at C2, and its labels are merged too."""
    file = io.BytesIO()
    book = xlsxwriter.Workbook(file) if form == "xlsx" else xlwt.Workbook()
    sheet = book.add_worksheet() if form == "xlsx" else book.add_sheet("s")
    for place, name in enumerate(["patient_id", "a", "dx"], 2):
        sheet.write(1, place, name)
    for row, value in enumerate([5, 3, 8, 1], 2):
        sheet.write(row, 3, value)
    for top, column, value in [(2, 2, 7), (4, 2, 9), (2, 4, "x"), (4, 4, "y")]:
        if form == "xlsx":
            sheet.merge_range(top, column, top + 1, column, value)
        else:
            sheet.write_merge(top, top + 1, column, column, value)
    book.close() if form == "xlsx" else book.save(file)
    cases = read(saved(file.getvalue()))[0]
    assert cases.groups.tolist() == cases.y.tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("dtype", [pl.Decimal(20, 0), pl.Decimal(22, 2), pl.UInt64, pl.String])
@pytest.mark.parametrize("name", ["PatientID", "Kennung"])
def test_long_ids_keep_their_last_digits(saved, dtype, name):
    ids = pl.Series([Decimal(9 * 10**17 + int(one) * 3 + 1) for one in OWNER]).cast(dtype)
    pl.DataFrame(visits(**{name: ids})).write_parquet(file := io.BytesIO())
    assert read(saved(file.getvalue()))[0].groups.tolist() == OWNER.tolist()


def test_ids_that_a_spreadsheet_has_rounded_are_refused(saved):
    with pytest.raises(RoughdxError, match="lost their last digits"):
        read(saved(visits(PatientID=["9.00001E+17", "9.00002E+17"] * 60)))


@pytest.mark.parametrize(
    ("columns", "settings", "said"),
    [
        ({}, {}, "No patient id was given or found, so each row"),
        ({}, {"id": False}, "declare that each row"),
        ({"MRN": range(500, 620)}, {}, "“MRN”. No id repeats"),
        ({"x": NUMBERS[OWNER]}, {}, "“x”, which behaves like one, and rows with the same id"),
        ({"MRN": np.where(VISIT, "", OWNER.astype(str))}, {}, "given the id above it"),
    ],
)
def test_the_grouping_is_told_as_it_was(saved, columns, settings, said):
    cases, account = read(saved(visits(False, **columns), **settings))
    assert said in grouping_in_words(account.grouping, len(set(cases.groups)) < 120)


@pytest.mark.slow
def test_few_simulated_tables_are_missed_or_needlessly_asked_about():
    with_repeats, without = simulate(84, seed=1)
    assert sum(count for (_, result), count in with_repeats.items() if result == "wrong") <= 1
    assert sum(count for (_, result), count in without.items() if result != "right") <= 1
