"""Cuts that the classes place, and reducts that survive noise."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy
from sklearn.utils.estimator_checks import parametrize_with_checks

from roughdx import ReductSelector
from roughdx.methods.rough.approximate import _gains
from roughdx.methods.rough.discretise import cut_points
from roughdx.methods.rough.entropy_cuts import entropy_terms


def selected(X, y, groups=None, **more):
    return (
        ReductSelector("entropy", search="approximate", random_state=0, **more)
        .fit(X, y, groups)
        .reduct_
    )


@parametrize_with_checks([ReductSelector("entropy", search="approximate", random_state=0)])
def test_estimator_contract(estimator, check):
    check(estimator)


def test_cuts_fall_where_the_class_changes_and_noise_gets_only_one():
    rng = np.random.default_rng(0)
    X = rng.random((1600, 2))
    X[0] = 1e6
    banded, noise = cut_points(X, "entropy", 4, y=(X[:, 0] > 0.25) & (X[:, 0] < 0.75))
    assert banded[[0, -1]] == pytest.approx([0.25, 0.75], abs=0.05)
    assert len(noise) == 1


@given(st.integers(0, 9999), st.booleans())
def test_the_gain_of_each_cut_is_the_obvious_one(seed, unordered):
    counts = np.random.default_rng(seed).integers(1, 6, size=(3, 4, 3))

    def bits(part):
        return (part.sum(axis=1) * entropy(part, axis=1)).sum()

    found, whole = _gains(counts, unordered, entropy_terms(100)), counts.sum(axis=1)
    for cut in range(4 if unordered else 3):
        left = counts[:, cut] if unordered else counts[:, : cut + 1].sum(axis=1)
        assert found[cut] == pytest.approx(bits(whole) - bits(left) - bits(whole - left) - 3)


@pytest.mark.parametrize("seed", range(4))
def test_the_two_true_columns_of_a_thousand_are_found(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(100, 1000))
    kept = selected(X, X[:, 17] + X[:, 600] + rng.normal(0, 0.5, 100) > 0)
    assert {17, 600} <= set(kept) and len(kept) <= 5


def test_a_rare_finding_that_predicts_is_kept_before_one_that_only_tells_rows_apart():
    rng = np.random.default_rng(0)
    X = np.c_[rng.random(800) < 0.5, rng.random(800) < 0.15, rng.integers(3, size=800)]
    y = rng.random(800) < 0.1 + 0.25 * X[:, 1] + 0.15 * (X[:, 2] == 1)
    assert selected(X, y, categorical=[2]) == (1, 2)


def test_repeated_visits_do_not_make_noise_look_useful():
    rng, visits = np.random.default_rng(0), np.repeat(np.arange(60), 8)
    X, y = rng.normal(size=(60, 12))[visits], (np.arange(60) % 2)[visits]
    assert len(selected(X, y, visits)) <= 3 < len(selected(X, y))
