import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from studies import made_up, shipped

from roughdx.errors import RoughdxError
from roughdx.evaluation.splits import cross_validation, each_split, holdouts, stratified_group_folds


@given(st.integers(0, 999), st.integers(2, 5), st.integers(2, 4))
def test_each_case_is_tested_once_and_no_group_is_divided(seed, folds, classes):
    rng = np.random.default_rng(seed)
    groups = np.r_[np.arange(40), rng.integers(20, 40, 30)]
    y = np.r_[np.arange(40) % classes, rng.integers(0, classes, 30)]
    cases = made_up(np.zeros((70, 1)), y, groups)
    splits = list(each_split(cross_validation(cases, folds, 1, seed), cases))
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(70))
    for split in splits:
        assert len(split.train) + len(split.test) == 70
        assert not set(groups[split.train]) & set(groups[split.test])
        assert set(y[split.test]) == set(range(classes))


@given(st.lists(st.integers(0, 2), min_size=10, max_size=80), st.integers(2, 7))
def test_without_groups_each_class_is_dealt_evenly(labels, folds):
    y = np.array(labels)
    fold = stratified_group_folds(y, np.arange(len(y)), folds, 0)
    for part in (fold, *(fold[y == label] for label in set(labels))):
        assert np.ptp(np.bincount(part, minlength=folds)) <= 1


def test_the_thesis_holdout_tests_205_of_the_683_complete_rows():
    cases = shipped("wisconsin")
    first, second = each_split(holdouts(cases, 0.3, 2, True, False, seed=1), cases)
    assert (len(first.train), len(first.test)) == (478, 205)
    assert not np.isnan(cases.X[np.r_[first.train, first.test]]).any()
    assert set(first.test) != set(second.test)


def test_a_grouped_holdout_divides_no_id():
    cases = shipped("wisconsin")
    for split in each_split(holdouts(cases, 0.3, 5, False, True, seed=1), cases):
        assert not set(cases.groups[split.train]) & set(cases.groups[split.test])


def test_a_class_too_small_for_the_folds_is_named():
    cases = made_up(np.zeros((30, 1)), (np.arange(30) < 3).astype(int))
    with pytest.raises(RoughdxError, match=r"class '1' has 3 .* evaluation\.folds"):
        cross_validation(cases, 5, 1, 0)
