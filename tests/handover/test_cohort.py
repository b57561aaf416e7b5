from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pytest
from clinic_table import AGE, WARD
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.metrics import log_loss
from studies import made_up
from tableone import TableOne

from roughdx.analyses.clinical_use.recalibration import recalibrated, recalibration_table
from roughdx.analyses.cohort.levels import LevelNames
from roughdx.analyses.cohort.sample_size import criteria, sample_size_table
from roughdx.analyses.cohort.table_one import Numbers, table_one
from roughdx.evaluation.fitting import prediction_lines
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.splits import Split
from roughdx.methods.logistic import newton_logistic
from roughdx.provenance.ledger import Ledger


def described(cases, external=None):
    tables = table_one("s", cases, external, LevelNames(cases, True))
    return [[row["cells"] for row in table.rows] for table in tables[1:]]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("classes", [2, 3])
def test_table_one_agrees_with_tableone(classes):
    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=600)
    X = np.c_[rng.lognormal(y / 3) * 9, rng.binomial(2, 0.3 + y / 9), rng.random(600) < 0.3 + y / 9]
    X[rng.random(X.shape) < 0.1] = np.nan
    cases = made_up(X, y)
    cases.levels[1] = ["0", "1", "2"]
    frame = pd.DataFrame(X, columns=cases.features).assign(y=y)
    options = {"categorical": ["1", "2"], "nonnormal": ["0"], "include_null": False}
    theirs = TableOne(frame, cases.features, groupby="y", smd=True, **options).tableone
    theirs = theirs.droplevel(0, axis=1)
    cells, differences = described(cases)
    for one in cells:
        column, own = ["Overall", *cases.classes][one["group"]], theirs.iloc[_lines(theirs, one)]
        if one["line"] == "value":
            numbers = own[column].iloc[0].translate(str.maketrans("[],", "   ")).split()
            ours = [one[key] for key in ("median", "lower", "upper")]
            assert ours == pytest.approx(list(map(float, numbers)), abs=0.051)
        elif one["line"] != "missing":
            assert (
                own[column].iloc[int(one["level"])] == f"{one['count']} ({100 * one['share']:.1f})"
            )
        elif one["group"] == 0 and one["attribute"] == "0":
            assert one["count"] == own["Missing"].iloc[0]
    for one in differences:
        pairs = theirs.iloc[_lines(theirs, one)].filter(like="SMD").iloc[0].astype(float)
        assert one["outcome"] == pytest.approx(pairs.abs().max(), abs=0.002)


def _lines(theirs, one):
    return [at for at, (name, _) in enumerate(theirs.index) if name.startswith(one["attribute"])]


@given(st.lists(st.sampled_from([0, 1, 3, 6, 20]), min_size=6, max_size=6))
def test_a_small_count_is_hidden_and_no_sum_gives_it_back(counts):
    pairs = np.repeat(list(product(range(3), range(2))), np.add(counts, [9, 9, 0, 0, 0, 0]), axis=0)
    cases = made_up(pairs[:, :1].astype(float), pairs[:, 1])
    cases.levels[0] = ["a", "b", "c"]
    named = [one for one in described(cases)[0] if "level" in one]
    assert all(one.get("count", 0) not in range(1, 5) for one in named)
    for key in ("level", "group"):
        for value in {one[key] for one in named}:
            line = ["hidden" in one for one in named if one[key] == value]
            assert sum(line) != 1 or len(line) == 1


def test_no_extreme_and_no_quartile_of_a_small_group_is_given():
    cases = made_up(np.arange(100.0)[:, None] + 0.123456, (np.arange(100) >= 88) * 1)
    values = [one for one in described(cases)[0] if one["line"] == "value"]
    assert [values[0][key] for key in ("lower", "median", "upper")] == [24.9, 49.6, 74.4]
    assert "median" in values[2] and "upper" not in values[2]
    repeated = made_up(cases.X, cases.y, np.minimum(np.arange(100), 90))
    assert described(repeated)[0][2]["hidden"]


def test_the_file_sets_the_external_cases_beside_the_others(clinic):
    table = pl.read_csv(clinic / "reports/clinic/table1.csv", infer_schema=False)
    raw = pl.read_csv(clinic / "data/raw/cases.csv").filter(hospital="b")
    assert table.columns[-3:] == ["SMD", "External (n = 140)", "SMD, external"]
    assert table.filter(attribute=AGE)[0, -2].startswith(f"{raw[AGE].median():g} (")
    assert {"North *", "'=1+1", "rarer levels"} < set(table.filter(attribute=WARD)["level"])


def test_the_flow_accounts_for_every_row(clinic):
    facts = Ledger.load(clinic / "reports/provenance.json").facts
    parts = [facts[f"clinic.data.{name}"].value for name in ("unlabelled", "external", "cases")]
    assert (parts, facts["clinic.data.records"].value) == ([0, 140, 280], 420)


def test_the_sample_size_of_the_worked_example():
    assert list(criteria(0.288, 24, 0.174).values()) == [623, 662, 221]


def predicted(cases, risk):
    split = Split(1, 1, cases.rows[:0], cases.rows - 1)
    return Predictions(prediction_lines(cases, split, np.c_[1 - risk, risk], None))


def test_few_events_for_many_predictors_are_too_few_and_patients_count_once():
    cases = made_up(np.zeros((600, 29)), (np.arange(600) < 86) * 1, np.arange(600) // 2)
    (row,) = sample_size_table("s", cases, None).rows
    assert (row["cells"]["patients"], row["cells"]["events"]) == (300, 43)
    assert row["cells"]["verdict"] == "too small" and row["cells"]["needed"] > 2500


def logistic_cases(count, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(count, 10))
    return made_up(X, (rng.logistic(size=count) < 1.5 * X[:, 0] - 0.5) * 1)


def size_of(cases, expected=None):
    return sample_size_table("s", cases, expected).rows[0]["cells"]


def test_the_r2_is_a_logistic_fit_shrunk_by_its_chi_square_in_any_order_of_rows():
    cases = logistic_cases(400)
    risk = newton_logistic(1e6).fit(cases.X, cases.y).predict_proba(cases.X)
    chi_square = 800 * (log_loss(cases.y, np.full(400, cases.y.mean())) - log_loss(cases.y, risk))
    adjusted = (1 - 10 / chi_square) * (1 - np.exp(-chi_square / 400))
    assert size_of(cases)["r2"] == pytest.approx(adjusted, abs=1e-4)
    assert size_of(made_up(cases.X[::-1], cases.y[::-1])) == size_of(cases)


@pytest.mark.parametrize(
    ("count", "verdict"),
    [(40, "too small"), (150, "too small"), (400, "borderline"), (1500, "large enough")],
)
def test_a_size_within_the_noise_of_the_minimum_is_borderline(count, verdict):
    size = size_of(logistic_cases(count))
    assert size["verdict"] == verdict
    assert size["needed_least"] <= size["needed"] <= size["needed_most"]


def test_a_stated_r2_leaves_nothing_borderline():
    size = size_of(logistic_cases(400), expected=0.25)
    assert (size["r2"], size["verdict"]) == (0.25, "large enough")
    assert size["needed_least"] == size["needed_most"]


def test_recalibration_mends_a_shift_and_never_sees_its_own_cases():
    rng = np.random.default_rng(0)
    odds = rng.normal(size=3000)
    cases = made_up(odds[:, None], (rng.logistic(size=3000) < odds) * 1)
    made = predicted(cases, expit(2 * odds - 2))
    (row,) = recalibration_table("s", cases, {"m": made}, 1).rows
    assert [row["cells"][key] for key in ("intercept", "slope")] == pytest.approx([1, 0.5], abs=0.1)
    assert row["cells"]["gain_low"] > 0.03
    fold = np.arange(3000) % 5
    flipped = Predictions(made.frame.with_columns(truth=np.where(fold == 0, 1 - cases.y, cases.y)))
    before, after = recalibrated(made, fold), recalibrated(flipped, fold)
    assert (before == after)[fold == 0].all() and (before != after)[fold == 1].any()


def test_a_marker_that_is_mostly_zero_is_still_rounded():
    marker = np.r_[np.zeros(259), np.random.default_rng(0).lognormal(size=41)]
    ill = described(made_up(marker[:, None], (marker > 0) * 1))[0][2]
    assert not {ill[key] for key in ("lower", "median", "upper")} & set(marker)


def test_rarer_levels_do_not_give_back_the_count_of_the_only_common_one():
    codes = np.r_[np.zeros(53), np.arange(1, 10)]
    cases = made_up(codes[:, None], (np.arange(62) >= 50) * 1)
    cases.levels[0] = list("abcdefghij")
    lines = [one for one in described(cases)[0] if one["group"] == 2 and "level" in one]
    assert [one.get("hidden") for one in lines] == ["hidden", "hidden"]


def test_a_number_that_nobody_has_is_not_called_hidden():
    groups = [(np.full(20, np.nan), np.arange(20)), (np.arange(3.0), np.arange(3))]
    values = [figures for line, _, figures in Numbers(groups).cells() if line == "value"]
    assert values == [{}, {"hidden": "hidden"}]
