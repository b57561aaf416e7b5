"""Marks and codes for a missing value, and values that are pointed out."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roughdx.data.tables.marks import codes_in, is_code
from roughdx.errors import RoughdxError

RNG = np.random.default_rng(0)
SODIUM = RNG.normal(139, 3, 60).round(1).tolist()
SKEWED = np.exp(RNG.normal(2, 1.2, 60)).round(1).tolist()
AGES = RNG.integers(18, 91, 60).tolist()


@pytest.mark.parametrize(
    ("usual", "odd", "coded"),
    [
        (SODIUM, [-9, -9], 2),
        (SODIUM, [-999, 9999, 9999, 9998], 4),
        (SKEWED, [999.9, 999.9], 2),
        ([0, 0, 1] * 20, [9, 9], 2),
        (AGES, [-1, -1], 2),
        (AGES, [99, 99], 0),
        (SODIUM, [-999], 0),
        (SODIUM, [500, 500], 0),
        ([0, 0, 1] * 20, [-1, -1], 0),
        ([1] * 60, [-1, -1], 0),
        ([10, 10, 11] * 20, [9, 9], 0),
        (list(range(-8, 9)), [-9, -9], 0),
    ],
)
def test_a_repeated_code_far_outside_the_values_is_missing(judged, usual, odd, coded):
    cases, columns = judged({"a": usual + odd})
    assert np.isnan(cases.X[:, 0]).sum() == columns["a"].coded == columns["a"].missing == coded
    assert not np.isnan(judged({"a": usual + odd}, keep=["a"])[0].X).any()


def test_a_code_of_one_column_is_known_in_another(judged):
    _, columns = judged({"a": [*SODIUM, -9, -9], "b": [*AGES, 50, -9]})
    assert (columns["a"].coded, columns["b"].coded) == (2, 1)


@given(st.lists(st.sampled_from([-999, -9, -1, 0, 1, 2.5, 8, 9, 40, 98, 99, 150, 999]), min_size=1))
def test_every_code_lies_far_outside_all_that_is_left(values):
    distinct, counts = np.unique(values, return_counts=True)
    codes = codes_in(distinct, counts)
    rest = np.setdiff1d(distinct, codes)
    assert len(rest) and all(is_code(code, rest.min(), rest.max()) for code in codes)


def test_a_mark_can_be_for_one_column_and_spares_the_label_and_the_id(judged):
    table = {"MRN": [0, 0, 1, 2], "a": [0, 5, 6, 7], "b": [0, 1, 0, 2], "dx": [0, 1, 0, 1]}
    for missing, gaps in (([0], [1, 2]), ({"A": [0]}, [1, 0]), ({"*": [5], "3": 0}, [1, 2])):
        cases, _ = judged(table, missing=missing)
        assert np.isnan(cases.X[:, :2]).sum(axis=0).tolist() == gaps
        assert (cases.y.tolist(), cases.groups.tolist()) == ([0, 1, 0, 1], [0, 0, 1, 2])
    with pytest.raises(RoughdxError, match=r"--missing.*no column 'c'"):
        judged(table, missing={"c": [0]})


def test_a_mark_matches_as_it_is_typed(judged):
    assert judged({"a": ["1.25", "1.25.", 3, 4]}, missing=["1.25."])[1]["a"].missing == 1


@pytest.mark.parametrize("label", ["inf", "-9", "999"])
def test_a_label_that_is_no_class_is_refused_until_it_is_settled(judged, label):
    table = {"dx": [0, 1, 0, 1, 0, label]}
    with pytest.raises(RoughdxError, match=f"row 6.*'dx={label}'"):
        judged(table)
    assert judged(table, missing={"dx": [label]})[0].classes == ["0", "1"]
    assert len(judged(table, keep=["dx"])[0].classes) == 3


@pytest.mark.parametrize(
    ("cells", "zeros", "outliers"),
    [
        ([0, 0, *SODIUM], 2, ()),
        ([13900, *SODIUM], 0, (1,)),
        ([0, 1.39, *SODIUM], 1, (2,)),
        (SKEWED, 0, ()),
        ([0] * 20 + list(range(1, 30)), 0, ()),
    ],
)
def test_odd_values_are_pointed_out_and_left_alone(judged, cells, zeros, outliers):
    cases, columns = judged({"a": cells})
    assert (columns["a"].odd_zeros, columns["a"].outliers) == (zeros, outliers)
    assert cases.X[:, 0].tolist() == cells


def test_gaps_that_predict_the_label_are_told_from_gaps_by_chance(judged):
    rng, ill = np.random.default_rng(0), np.arange(200) % 2
    values = rng.normal(size=200).round(2).astype(str)
    chances = {"asked_for": 0.2 + 0.5 * ill, "lost": 0.4}
    _, columns = judged(
        {k: np.where(rng.random(200) < p, "", rng.permutation(values)) for k, p in chances.items()}
    )
    assert [columns[name].gaps_predict for name in chances] == [True, False]
