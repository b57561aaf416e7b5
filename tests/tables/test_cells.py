"""Dates, ticks, pairs, units and codes, in small tables and in those that were once misread."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from studies import cross_validate

from roughdx.data.tables.clean import clean
from roughdx.data.tables.spec import Data
from roughdx.errors import RoughdxError

NAN, ROWS = np.nan, 60
RNG = np.random.default_rng(0)
DAYS = (np.datetime64("2018-01-01") + RNG.integers(0, 1500, ROWS)).tolist()
HIGH, LOW = RNG.integers(100, 180, ROWS), RNG.integers(55, 99, ROWS)
SOME = RNG.random(ROWS) < 0.4


def drawn(*cells):
    return np.random.default_rng(1).choice(cells, ROWS).tolist()


@pytest.mark.parametrize(
    "form",
    [
        *("%Y%m%d", "%d%m%Y", "%m%d%Y", "%Y%m", "%y%m%d", "%Y%m%d0830", "%Y%m%dT083000"),
        *("%b-%y", "%B %Y", "%b%Y", "%Y-%b", "%d-%b", "%m/%Y", "%Y/%m", "%YQ3", "%d/%b/%Y"),
        *("Mär %y", "août %Y", "dic-%y", "%m/%y", "%d/%m", "%m/%d"),
    ],
)
def test_a_date_is_set_aside_whatever_its_form(judged, form):
    column = judged({"seen": [day.strftime(form) for day in DAYS]})[1]["seen"]
    assert (column.type, column.role) == ("date", "set aside")


@pytest.mark.parametrize(
    "cells",
    [RNG.integers(190_000, 210_000, ROWS), drawn("marker 12", "decile 10"), drawn("May", "June")],
)
def test_what_only_resembles_a_date_is_a_feature(judged, cells):
    assert judged({"a": cells})[1]["a"].role == "feature"


@pytest.mark.parametrize("tick", ["Y", "1", "x", "✓", "TRUE", "ja", "是", "smoker"])
@pytest.mark.parametrize("blank", ["", "NA"])
def test_a_tick_or_a_blank_is_two_levels(judged, tick, blank):
    cases, _ = judged({"a": np.where(SOME, tick, blank)})
    assert cases.levels[0] == (["(blank)", tick] if tick == "smoker" else ["no", "yes"])
    assert cases.X[:, 0].tolist() == SOME.tolist()


def test_beside_blanks_a_mark_is_still_missing(judged):
    cases, _ = judged({"a": ["Y", "", "?", "NA", "unknown", "x", "yes", ""]}, missing=["unknown"])
    np.testing.assert_array_equal(cases.X[:, 0], [1, 0, NAN, NAN, NAN, 1, 1, 0])


@pytest.mark.parametrize(
    ("cells", "settings"),
    [
        (["Y", "N", ""] * 4, {}),
        (["Y", "Y", "?"] * 4, {}),
        (["female"] * 30 + [""] * 4, {}),
        (["1", "1", ""] * 4, {"numeric": ["a"]}),
    ],
)
def test_other_gaps_stay_missing(judged, cells, settings):
    assert judged({"a": cells}, **settings)[1]["a"].missing == 4


def test_a_ticked_label_draws_a_question_that_can_be_answered(judged):
    table = {"a": HIGH, "dx": np.where(SOME, "Y", "")}
    with pytest.raises(RoughdxError, match=r"only 'Y' and blanks.*'dx' in data.keep"):
        judged(table)
    cases, _ = judged(table, keep=["dx"], positive="Y")
    assert (cases.classes, cases.y.tolist()) == (["no", "Y"], SOME.tolist())


def test_the_spellings_of_yes_and_no_are_two_levels(judged):
    cases, _ = judged(
        {"a": ["yes", "Y", "no", "N", "yes", "no"], "m": ["0", "X", "X"] * 2}, categorical=["m"]
    )
    assert cases.levels[:2] == [["no", "yes"], ["0", "X"]]
    assert cases.X[:, 0].tolist() == [1, 1, 0, 0, 1, 0]


@pytest.mark.parametrize(
    ("name", "form", "halves"),
    [
        ("BP", "{}/{}", ("systolic", "diastolic")),
        ("Blutdruck", "{} / {} mmHg", ("systolic", "diastolic")),
        ("血压", "{}／{}", ("systolic", "diastolic")),
        ("vitals", "{}\\{}", ("first", "second")),
    ],
)
def test_a_pair_is_two_numbers(judged, name, form, halves):
    cases, _ = judged({name: list(map(form.format, HIGH, LOW))})
    assert cases.features[:2] == [f"{name} ({half})" for half in halves]
    assert cases.X[:, :2].tolist() == np.c_[HIGH, LOW].tolist()


def test_a_pair_may_lack_either_number(judged):
    cells = [*map("{}/{}".format, HIGH, LOW), "120/", "-", "-9", "-9", "90/0", ""]
    cases, _ = judged({"BP": cells}, missing={"BP (diastolic)": [0]})
    np.testing.assert_array_equal(cases.X[-6:, :2].T, [[120, NAN, NAN, NAN, 90, NAN], [NAN] * 6])
    with pytest.raises(RoughdxError, match=r"row 67, column 'BP': '120' is not two numbers"):
        judged({"BP": [*cells, "120"]})
    assert judged({"BP": cells}, ignore=["BP (systolic)"])[0].features == ["dose"]


@pytest.mark.parametrize(
    "cells",
    [
        drawn("3/3", "3/4", "2/3", "4/4"),
        drawn("1/40", "1/80", "1/160"),
        drawn("20/20", "20/40", "20/200"),
        drawn("1+", "2+", "3+"),
        drawn("1a", "2a", "3a"),
        drawn("1st", "2nd", "3rd"),
        drawn("1 mild", "2 moderate", "3 severe"),
        drawn("<1 year", "1 year", ">1 year"),
        drawn("1 year", "2 years", "never"),
    ],
)
def test_categories_with_digits_stay_categories(judged, cells):
    assert sorted(judged({"a": cells})[0].levels[0]) == sorted(set(cells))


@pytest.mark.parametrize(
    "forms",
    [
        ["{} mg", "{}mg", "{} MG"],
        ["{} µmol/L", "{} umol/l", "{} μmol / L"],
        ["{},0 °C"],
        ["{} x10^9/L"],
        ["{} 10*9/L"],
        ["{} 10⁹/L", "{} 10^9/L"],
        ["{} mL/min/1.73m2"],
        ["{} day", "{} days", "{} days", "{}"],
        ["{} Tabletten"],
        ["{} beats per minute"],
        ["{}岁"],
    ],
)
def test_numbers_with_one_unit_are_numbers(judged, forms):
    cases, columns = judged(
        {"a": [form.format(n) for form, n in zip(forms * ROWS, HIGH, strict=False)]}
    )
    assert cases.X[:, 0].tolist() == HIGH.tolist()
    assert columns["a"].unit


@pytest.mark.parametrize("other", ["2 g", "3 tablets", "none"])
def test_a_second_unit_is_asked_about(judged, other):
    with pytest.raises(RoughdxError, match=f"row 61, column 'a': '{other}'.*--ignore"):
        judged({"a": [*map("{} mg".format, HIGH), other]})


@pytest.mark.parametrize("rest", [[0, 0, 0, 9], [0, 0], [1.5], []])
def test_a_code_may_fill_most_of_a_column(judged, rest):
    _, columns = judged({"a": [-9] * (ROWS - len(rest)) + rest, "b": [-9, -9, *HIGH[2:]]})
    assert columns["a"].missing == ROWS - len(rest)
    assert columns["a"].role == ("feature" if rest else "set aside")


def test_one_message_lists_the_words_of_every_column(judged):
    table = {"a": [*HIGH, "n.d.", "lost"], "b": [*LOW, 70, "haemolysed"], "c": [*LOW, "tbc", 70]}
    with pytest.raises(RoughdxError) as refusal:
        judged(table)
    first, second, third, advice = str(refusal.value).splitlines()
    assert "column 'a': 'n.d.'" in first and "'lost'" in first
    assert "row 62, column 'b': 'haemolysed'" in second and "column 'c': 'tbc'" in third
    assert "--missing" in advice


@pytest.fixture
def fault(outside_data):
    def read(name, label="dx", **settings):
        spec = Data(path=str(outside_data / "faults" / name), label=label, **settings)
        cases, account = clean(spec, need_positive=False)
        return cases, {column.name: column for column in account.columns}

    return read


@pytest.mark.parametrize("name", ["date-as-digits.csv", "date-as-month.csv"])
def test_the_files_with_dates(fault, name):
    assert fault(name)[1]["seen"].type == "date"


@pytest.mark.parametrize(
    ("name", "first"),
    [("blood-pressure.csv", [127, 83]), ("blood-pressure-rounded.csv", [120, 90])],
)
def test_the_files_with_blood_pressures(fault, name, first):
    cases, _ = fault(name)
    assert (cases.levels, cases.X[0, 1:3].tolist()) == ([None] * 5, first)


def test_the_files_with_units_and_codes(fault):
    cases, columns = fault("units-in-cells.csv")
    assert (cases.X[0, 2], columns["dose"].unit) == (138, "mg")
    assert columns["urine protein"].type == "category"
    assert np.isnan(fault("minus9-nearly-all.csv")[0].X).sum() == 63


def test_the_file_with_ticks(fault):
    made = cross_validate("logistic", fault("tick-or-blank.csv", "event")[0], 5, 2)[0]
    assert roc_auc_score(made.truth, made.scores[:, 1]) == pytest.approx(0.94, abs=0.03)
    with pytest.raises(RoughdxError, match=r"'diabetes' in data.keep"):
        fault("tick-or-blank.csv", "diabetes")
    assert fault("tick-or-blank.csv", "diabetes", keep=["diabetes"])[0].classes == ["no", "Y"]
