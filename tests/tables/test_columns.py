"""Numbers, categories, ids, and columns that give the label away."""

import numpy as np
import pytest

from roughdx.data.tables.leaks import gives_away
from roughdx.errors import RoughdxError

NAN = float("nan")
ROWS = 120


def drawn(low, high):
    return np.random.default_rng(0).integers(low, high, ROWS)


@pytest.mark.parametrize(
    ("cells", "settings", "values"),
    [
        (["1,5", "1,234", "-", "?"], {}, [1.5, 1.234, NAN, NAN]),
        (["1.234,5", "2.000", "980", "1 234,5"], {}, [1234.5, 2000, 980, 1234.5]),
        (["1,234.5", "2,000", "−3", "１２"], {}, [1234.5, 2000, -3, 12]),
        (["1,234", "980"], {"decimal": "."}, [1234, 980]),
        (["1.020", "1.005"], {}, [1.02, 1.005]),
        (["12%", "7.5 %"], {}, [12, 7.5]),
        (["-999.0", "4", "Not done"], {"missing": [-999, "not done"]}, [NAN, 4, NAN]),
    ],
)
def test_numbers_as_people_write_them(judged, cells, settings, values):
    np.testing.assert_array_equal(judged({"a": cells}, **settings)[0].X[:, 0], values)


def test_a_censored_value_is_its_bound_and_is_counted(judged):
    cases, columns = judged({"a": [">5000", "< 0,5", "≥3", 7], "size": ["<5", ">5"] * 2})
    assert cases.X[:, 0].tolist() == [5000, 0.5, 3, 7]
    assert columns["a"].censored == 3
    assert cases.levels[1] == ["<5", ">5"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([1, 2, "1O", 1], "row 3, column 'a': '1O'.*data.missing.*--categorical"),
        ([1, "inf"], "row 2.*'inf'"),
        ([1, "10²"], "row 2"),
        ([0.1, "12%"], "row 2"),
        ([*range(20, 90, 9), *["not done"] * 30], "'not done'"),
        (["980", "1,234"], "row 2, column 'a'.*--decimal"),
        (["980", "1.234"], "row 2, column 'a'.*--decimal"),
    ],
)
def test_a_doubtful_cell_is_named(judged, cells, message):
    with pytest.raises(RoughdxError, match=message):
        judged({"a": cells})


def test_levels_ignore_case_spaces_and_the_order_of_rows(judged):
    cases, _ = judged(
        {"a": ["Yes", "no", " yes\t", "yes", "-", ""], "b": [10, 2, "2.0"] * 2}, categorical=["B"]
    )
    assert cases.levels[:2] == [["-", "no", "yes"], ["2", "10"]]
    np.testing.assert_array_equal(cases.X.T[:2], [[2, 1, 2, 2, 0, NAN], [1, 0, 0] * 2])


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        *(
            (name, drawn(1, 60), "id")
            for name in ("PatientID", "case.id", "MRN", "patient_no", "编号", "subject")
        ),
        ("key", [f"P{n:03}" for n in drawn(1, 900)], "id"),
        ("key", [f"{n:05}" for n in drawn(1, 90_000)], "id"),
        ("column_1", drawn(10**6, 10**7), "id"),
        ("id", range(ROWS), "set aside"),
        ("zeile", np.random.default_rng(0).permutation(ROWS), "set aside"),
        ("site_id", drawn(1, 4), "set aside"),
        ("Name", [f"Dr {'abcdef'[n]}" for n in drawn(0, 6)], "set aside"),
        ("history", [f"seen {n} times" for n in drawn(1, 900)], "set aside"),
        ("seen", [f"{n}/01/2024" for n in drawn(1, 4)], "set aside"),
        ("visit_date", drawn(45_000, 45_900), "set aside"),
        ("unused", [""] * ROWS, "set aside"),
        *(
            (name, drawn(1, 60), "feature")
            for name in ("lipid", "thyroid", "tumor_number", "NO", "PT")
        ),
        ("case", drawn(0, 2), "feature"),
        ("age", sorted(drawn(20, 90)), "feature"),
        ("platelets", drawn(150_000, 450_000), "feature"),
        ("column_1", drawn(150, 450) * 1000, "feature"),
        ("stage", [f"T{n}" for n in drawn(0, 5)], "feature"),
    ],
)
def test_the_role_of_a_column(judged, name, cells, role):
    cases, columns = judged({name: cells})
    assert columns[name].role == role
    assert (name in cases.features) == (role == "feature")
    assert len(set(cases.groups)) == (len(set(cells)) if role == "id" else ROWS)
    assert not any(map(str.isdigit, columns[name].reason))


def test_settings_overrule_detection(judged):
    table = {"id": range(ROWS), "a": drawn(1, 9), "MRN": drawn(1, 60), "ward": drawn(0, 30)}
    _, columns = judged(table, numeric=["ID"], ignore=["a"], id="ward")
    assert [columns[name].role for name in table] == ["feature", "set aside", "set aside", "id"]


def test_a_patient_groups_rows_before_a_sample(judged):
    cases, _ = judged({"sample_id": [7, 3, 9, 5], "patient_id": ["a1", "A1 ", "b2", ""]})
    assert cases.groups.tolist() == [0, 0, 1, 2]


@pytest.mark.parametrize(("values", "groups"), [(10**4, ROWS), (5, ROWS + 1)])
def test_equal_rows_are_grouped_unless_chance_explains_them(judged, values, groups):
    cells = np.random.default_rng(0).integers(values, size=(4, ROWS)) / 10
    table = {name: [*one, one[0]] for name, one in zip(("a", "b", "c", "dose"), cells, strict=True)}
    assert len(set(judged(table)[0].groups)) == groups


def test_a_column_that_gives_the_label_away_is_asked_about_until_it_is_kept(judged):
    ill = np.arange(ROWS) % 2
    table = {
        "score": drawn(0, 900) + 1000 * ill,
        "therapy": np.where(ill, "surgery", "none"),
        "grade": np.where(ill, drawn(1, 900).astype(str), ""),
        "marker": drawn(0, 900) + 600 * ill,
    }
    with pytest.raises(RoughdxError, match=r"(?s)'score'.*--ignore.*--keep.*'therapy'.*'grade'"):
        judged(table)
    cases, columns = judged(table, keep=["score", "therapy", "grade"])
    assert [columns[name].gives_away for name in table] == [True, True, True, False]
    assert set(table) < set(cases.features)


def test_three_classes_can_be_given_away():
    y = np.arange(ROWS) % 3
    assert gives_away(drawn(0, 900) + 1000.0 * ((y + 1) % 3), True, y, ROWS, 10)


def test_chance_gives_nothing_away():
    y = np.arange(ROWS) // (ROWS // 2)
    assert not gives_away(np.arange(ROWS) // 2 * 1.0, False, y, ROWS, 1)  # Many levels.
    assert not gives_away(y[56:64] * 1.0, True, y[56:64], 8, 1)  # Few rows.
    assert not gives_away(y * 1.0, True, y, 6, 1)  # Few patients.
