"""Slides or patients that hold several classes."""

from itertools import product

import numpy as np
import pytest
from studies import made_up

from roughdx.errors import RoughdxError
from roughdx.evaluation.splits import (
    cross_validation,
    each_split,
    holdouts,
    independent_cases,
    most_folds,
)


def slides(holds, cells=1):
    groups, y = np.repeat(np.nonzero(holds), cells, axis=1)
    return made_up(np.zeros((len(y), 1)), y, groups)


def assert_sound(splits, cases):
    for split in each_split(splits, cases):
        assert set(cases.y[split.test]) == set(cases.y[split.train]) == set(cases.y)
        assert not set(cases.groups[split.test]) & set(cases.groups[split.train])


def most_folds_by_trying_all(holds):
    for folds in (3, 2):
        dealt = np.array(list(product(range(folds), repeat=len(holds))))
        if np.all([(dealt == fold) @ holds for fold in range(folds)], axis=(0, 2)).any():
            return folds
    return 1


def test_five_slides_with_every_class_make_five_folds():
    cases = slides(np.ones((5, 3)), cells=4)
    assert independent_cases(cases).tolist() == [5, 5, 5]
    assert_sound(cross_validation(cases, 5, 3, seed=1), cases)
    assert_sound(holdouts(cases, 0.3, 10, False, True, seed=1), cases)
    with pytest.raises(RoughdxError, match="has 5 independent ones, and 6 folds"):
        cross_validation(cases, 6, 1, seed=1)


def test_folds_are_dealt_whenever_any_dealing_would_do():
    rng = np.random.default_rng(0)
    for seed in range(150):
        holds = rng.random((7, 4)) < 0.5
        holds = holds[holds.any(axis=1)][:, holds.any(axis=0)]
        cases, folds = slides(holds), most_folds_by_trying_all(holds)
        assert most_folds(cases, 3) == folds
        if folds > 1:
            assert_sound(cross_validation(cases, folds, 2, seed), cases)


def test_slides_that_cannot_be_dealt_are_refused_with_the_folds_that_can():
    cases = slides(np.tile([[1, 1, 0], [0, 1, 1], [1, 0, 1]], (2, 1)))
    with pytest.raises(RoughdxError, match=r"hold several classes.* evaluation\.folds to 3\."):
        cross_validation(cases, 4, 1, seed=1)


def test_repeats_differ_and_folds_are_of_like_size():
    holds = np.random.default_rng(1).random((40, 7)) < np.linspace(0.3, 0.9, 7)
    cases = slides(holds, cells=3)
    splits = cross_validation(cases, 8, 2, seed=1)
    assert_sound(splits, cases)
    tested = [frozenset(split.test) for split in each_split(splits, cases)]
    assert set(tested[:8]) != set(tested[8:])
    assert max(map(len, tested)) < 1.6 * min(map(len, tested))
