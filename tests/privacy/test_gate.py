from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from outsider import possible
from studies import made_up, settings_of

from roughdx.analyses.cohort.account import remarks_table
from roughdx.analyses.cohort.group_sizes import group_sizes
from roughdx.analyses.cohort.levels import LevelNames
from roughdx.analyses.cohort.table_one import table_one
from roughdx.data.tables.account import Account, ColumnAccount
from roughdx.data.tables.clean import clean
from roughdx.data.tables.spec import Data
from roughdx.data.tables.subgroups import Subgroups, read_subgroups
from roughdx.models.saving import formula_of
from roughdx.privacy import indicator_runs, rare_values, suppress_small_cells

SHAPES = st.tuples(st.integers(2, 5), st.integers(2, 4))
COUNTS = arrays(int, SHAPES, elements=st.sampled_from([0, 1, 2, 4, 5, 6, 9, 30]), fill=st.nothing())


def gated(counts, visits=1):
    levels, classes = np.repeat(list(np.ndindex(counts.shape)), counts.ravel() * visits, axis=0).T
    return suppress_small_cells(levels, classes, np.arange(len(levels)) // visits, counts.shape)


@settings(max_examples=120)
@given(COUNTS)
def test_no_small_count_is_given_or_can_be_worked_out(counts):
    counts[:2, 0] += 5  # Where all patients have one value, the classes' sizes are its counts.
    found, classes = gated(counts), list(range(counts.shape[1]))
    totals = [mark or total for mark, total in zip(found.marks, counts.sum(axis=1), strict=True)]
    by_class = np.where(found.by_class, "hidden", counts.astype(object))
    span = possible(totals, by_class, counts.sum(axis=0))
    for level, label in np.argwhere((counts > 0) & (counts < 5)):
        least, most = span([level], [label])
        assert most - least >= min(3, counts[:, label].sum())
    for level in (at for at, total in enumerate(counts.sum(axis=1)) if 0 < total < 5):
        assert span([level], classes)[0] <= 1 and span([level], classes)[1] >= 4
        for label in np.flatnonzero(counts.sum(axis=0)):  # A rare patient could be of any class.
            least, most = span([level], [label])
            assert least == 0 < most


@given(COUNTS)
def test_visits_count_once_and_nothing_is_hidden_without_a_small_count(counts):
    counts[0, 0] += 5
    once, often = gated(counts), gated(counts, visits=6)
    assert once.marks == often.marks and (once.by_class == often.by_class).all()
    large = gated(np.where(counts > 0, counts + 4, 0))
    assert not any(large.marks) and not large.by_class.any()


def test_one_small_cell_costs_three_others_and_no_total():
    found = gated(np.array([[30, 20, 25], [40, 1, 9], [15, 16, 17], [50, 60, 70]]))
    assert not any(found.marks)
    assert np.argwhere(found.by_class).tolist() == [[1, 1], [1, 2], [3, 1], [3, 2]]


@given(st.lists(st.tuples(st.sampled_from([0, 0, 0, 0, 0, 1, 7]), st.integers(0, 14)), max_size=70))
def test_rare_values_are_those_that_leave_the_column_constant(rows):
    values, patients = np.array([*rows, *((0, 20 + at) for at in range(5))]).T
    apart = len(set(patients[values != 0]))
    assert set(rare_values(values * 1.0, patients)) == (set(values) - {0} if apart < 5 else set())


@given(arrays(float, (4, 6), elements=st.sampled_from([0, 0, 0, 0, 1, 1, 2]), fill=st.nothing()))
def test_indicator_runs_are_the_longest_with_a_single_one_in_each_row(X):
    fits = [(a, b) for a in range(6) for b in range(a + 2, 7) if X[:, a:b].sum(axis=1).max() <= 1]
    longest = [(a, b) for a, b in fits if (a - 1, b) not in fits and (a, b + 1) not in fits]
    assert [(run.start, run.stop) for run in indicator_runs(X)] == longest


def described(cases):
    tables = table_one("s", cases, None, LevelNames(cases, True))
    return [[row["cells"] for row in table.rows] for table in tables[1:]]


def equation_of(cases):
    training = settings_of("logistic", c=1e6)
    fitted = training.build(cases, "all").fit(cases.X, cases.y, cases.groups)
    return formula_of(fitted, training.model, cases)


@pytest.mark.parametrize(("usual", "rare"), [(0, 1), (1, 0), (1, 2), (0, 37.5), (np.nan, 3.2)])
def test_a_number_that_one_patient_has_on_many_visits_gets_no_term_and_no_smd(usual, rare):
    rng = np.random.default_rng(0)
    X = np.c_[rng.normal(size=200), np.where(np.arange(200) < 8, rare, usual)]
    cases = made_up(X, (X[:, 0] > rng.normal(size=200)) * 1, np.arange(200).clip(7))
    without = equation_of(cases.keeping([0]))
    assert equation_of(cases)["terms"][0]["weights"] == pytest.approx(
        without["terms"][0]["weights"]
    )
    assert [term["column"] for term in equation_of(cases)["terms"]] == [0]
    assert ["outcome" in cells for cells in described(cases)[1]] == [True, False]
    five = replace(cases, groups=np.arange(200).clip(3))
    assert len(equation_of(five)["terms"]) == (1 if np.isnan(usual) else 2)


def test_a_category_saved_as_indicators_does_not_give_its_rare_level_away():
    level = np.r_[np.arange(300) % 3, 3]
    y = (np.random.default_rng(0).random(301) < 0.3 + level / 5) * 1
    cases = made_up(np.eye(4)[level], y)
    ones = [cells for cells in described(cases)[0] if cells.get("level") == "1"]
    marks = np.array([cells.get("hidden", "") for cells in ones]).reshape(4, 3)
    assert marks.tolist() == [[""] * 3, [""] * 3, ["hidden"] * 3, ["<5", "hidden", "hidden"]]
    sizes = group_sizes(Subgroups("2", ["0", "1"], (level == 2) * 1), cases)
    assert [(size.cases, size.is_rounded) for size in sizes] == [("hidden", True)] * 2
    terms = equation_of(cases)["terms"]
    assert len(terms) == 2 and max(abs(term["weights"][0]) for term in terms) < 3


def test_the_remarks_count_missing_codes_but_not_a_few_patients_values():
    counts = {"censored": 9, "coded": 2, "odd_zeros": 6, "outliers": (3,)}
    account = Account(None, [ColumnAccount("a", "number", "feature", **counts)], None)
    (row,) = remarks_table("s", account, np.arange(40) // 2).rows
    assert [row["cells"][key] for key in counts] == [9, 2, "hidden", "<5"]


def test_a_count_of_missing_cells_is_given_however_small():
    X = np.c_[np.arange(60.0), np.arange(60) % 3 == 0]
    X[0] = np.nan
    cells = described(made_up(X, np.arange(60) % 2))[0]
    assert [one["count"] for one in cells if one["line"] == "missing"] == [1, 1, 0] * 2


@pytest.mark.parametrize(
    ("name", "columns"), [("one-patient-findings", ["hiv", "metastasis"]), ("labs", ["smoker"])]
)
def test_the_rare_findings_of_the_fault_tables_are_covered(outside_data, name, columns):
    spec = Data(path=str(outside_data / f"faults/{name}.csv"), label="dx", positive="ill")
    cases = clean(spec)[0]
    for column, groups in zip(
        columns, read_subgroups(spec, columns, cases, "subgroups"), strict=True
    ):
        marks = [size.cases for size in group_sizes(groups, cases) if size.is_rounded]
        assert marks == ["hidden", "<5"]
        lines = [cells for cells in described(cases)[0] if cells["attribute"] == column]
        hidden = [cells["hidden"] for cells in lines if "hidden" in cells]
        assert hidden == ["hidden"] * 3 + ["<5"] + ["hidden"] * 2
    terms = {cases.features[term["column"]] for term in equation_of(cases)["terms"]}
    assert "smoker" in terms and not terms & {"hiv", "metastasis"}
