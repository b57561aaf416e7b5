from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import parametrize_with_checks
from studies import accuracy, made_up, shipped

from roughdx import PointsClassifier
from roughdx.methods.numerics.ridge import fit_ridge, with_ones
from roughdx.methods.points import search
from roughdx.methods.points.conditions import round_cuts


@parametrize_with_checks([PointsClassifier()])
def test_it_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


def test_a_planted_card_is_found():
    rng = np.random.default_rng(0)
    X = np.c_[rng.uniform(20, 100, 4000), rng.uniform(0, 10, 4000), rng.normal(size=(4000, 6))]
    ill = rng.logistic(size=4000) < 3 * (X[:, 0] >= 60) + 1.5 * (X[:, 1] < 3) - 2
    card = PointsClassifier(conditions=2).fit(X, ill)
    found = card.columns_, card.cuts_, card.from_cut_, card.points_
    assert [one.tolist() for one in found] == [[0, 1], [60, 3], [True, False], [2, 1]]


@given(st.integers(0, 10**6), st.integers(1, 6), st.integers(1, 5), st.integers(-4, 4))
def test_the_card_is_the_model_and_keeps_its_limits(seed, conditions, points, power):
    rng = np.random.default_rng(seed)
    X = rng.lognormal(size=(80, 4)) * 10.0**power
    ill = np.log(X[:, 0] / X[:, 1]) + rng.normal(size=80) > 0
    card = PointsClassifier(conditions, points).fit(X, ill)
    assert 1 <= len(card.points_) <= conditions
    assert set(card.points_) <= set(range(1, points + 1))
    assert all(cut == float(f"{cut:.3g}") for cut in card.cuts_)
    for row, risk in zip(X, card.predict_proba(X)[:, 1], strict=True):
        lines = zip(card.columns_, card.cuts_, card.from_cut_, card.points_, strict=True)
        total = sum(n for at, cut, up, n in lines if (row[at] >= cut if up else row[at] < cut))
        assert risk == card.risks_[total]


def test_the_two_levels_of_a_category_are_one_condition():
    smoker = np.arange(200) % 2
    assert PointsClassifier().fit(np.c_[smoker, 1 - smoker], smoker).columns_.tolist() == [0]


def test_no_cut_singles_out_a_few_patients():
    values = np.r_[np.arange(30.0), np.full(20, 500)]
    assert round_cuts(values, np.arange(50)).max() > 30
    assert round_cuts(values, np.r_[np.arange(30), np.full(20, 99)]).max() <= 26


def test_the_search_is_as_good_as_trying_every_set():
    rng = np.random.default_rng(1)
    met = (rng.random((12, 300)) < 0.4).astype(float)
    ill = (rng.logistic(size=300) < rng.normal(size=12) @ met).astype(float)

    def loss(chosen):
        return fit_ridge(with_ones(met[list(chosen)].T), ill, search._PENALTY)[1]

    assert loss(search.choose(met, ill, 3, np.ones(len(ill)))) == pytest.approx(
        min(map(loss, combinations(range(12), 3)))
    )


def test_the_small_solver_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    X, y, weights = rng.normal(size=(200, 6)), rng.integers(2, size=200), rng.random(200)
    theirs = LogisticRegression(C=0.5, tol=1e-12).fit(X, y, weights)
    ours = fit_ridge(with_ones(X), y, 2.0, weights)[0]
    assert ours == pytest.approx(np.r_[theirs.intercept_, theirs.coef_[0]], abs=1e-6)


def test_the_search_is_inside_the_folds_so_noise_scores_chance():
    rng = np.random.default_rng(0)
    assert accuracy("points", made_up(rng.normal(size=(60, 500)), np.arange(60) % 2), 5, 2) < 0.65


def test_a_card_costs_little_accuracy_against_the_full_equation():
    cases = shipped("wisconsin")
    assert accuracy("points", cases, 5, 2) > accuracy("logistic", cases, 5, 2) - 0.02
