from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import arff
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import scale

from roughdx.methods.ranking.components import RANKINGS, merits, principal_axes
from roughdx.methods.ranking.search import fit_rankings

WINE = load_wine(return_X_y=True)
WDBC = load_breast_cancer(return_X_y=True)


def first_eight(X, y):
    models = fit_rankings(GaussianNB(), X, y, RANKINGS, 1)
    return {name: (model.order_[:8] + 1).tolist() for name, model in models.items()}


@pytest.mark.parametrize("y", [WDBC[1], 1 - WDBC[1]], ids=["malignant 0", "malignant 1"])
def test_wdbc_has_the_reference_rankings(y):
    assert first_eight(WDBC[0], y) == {
        "variance": [1, 2, 3, 4, 5, 6, 7, 8],
        "r2": [1, 2, 3, 4, 15, 5, 13, 14],
        "auc": [1, 2, 3, 4, 13, 15, 7, 14],
        "fisher": [1, 2, 3, 4, 5, 15, 13, 14],
    }


def test_debrecen_has_the_reference_rankings(outside_data):
    records, _ = arff.loadarff(outside_data / "messidor_features.arff")
    table = np.array(records.tolist(), dtype=float)
    assert first_eight(table[:, :-1], table[:, -1]) == {
        "variance": [1, 2, 3, 4, 5, 6, 7, 8],
        "r2": [1, 11, 10, 2, 16, 17, 15, 6],
        "auc": [10, 11, 1, 16, 9, 17, 2, 6],
        "fisher": [1, 11, 10, 2, 16, 17, 15, 6],
    }


def test_pooled_fisher_would_rank_as_r2_does():
    X, y = WDBC
    scores = PCA().fit_transform(scale(X))
    first, second = scores[y == 0], scores[y == 1]
    within = len(first) * first.var(axis=0) + len(second) * second.var(axis=0)
    pooled = ((first.mean(axis=0) - second.mean(axis=0)) ** 2 / within).argsort()
    assert np.array_equal(pooled, merits(scores, y, "r2").argsort())
    assert not np.array_equal(pooled, merits(scores, y, "fisher").argsort())


@given(st.integers(2, 25), st.integers(1, 25), st.integers(1, 25))
def test_axes_are_scikit_learns_less_those_of_no_variance(rows, columns, rank):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, rank)) @ rng.normal(size=(rank, columns))
    X -= X.mean(axis=0)
    expected = PCA(min(rows - 1, columns, rank), svd_solver="full").fit(X).components_
    assert principal_axes(X) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("data", [WDBC, WINE])
def test_merits_follow_their_definitions(data):
    X, y = data[0][:, :4], data[1]
    indicators = np.eye(3)[y]
    expected = {name: [] for name in RANKINGS}
    for x in X.T:
        pairs = [(x[y == a], x[y == b]) for a, b in combinations(set(y), 2)]
        areas = [roc_auc_score([0] * len(a) + [1] * len(b), [*a, *b]) for a, b in pairs]
        ratios = [(a.mean() - b.mean()) ** 2 / (a.var(ddof=1) + b.var(ddof=1)) for a, b in pairs]
        expected["variance"].append(x.var() / X.var(axis=0).sum())
        expected["r2"].append(LinearRegression().fit(indicators, x).score(indicators, x))
        expected["auc"].append(np.mean([max(area, 1 - area) for area in areas]))
        expected["fisher"].append(np.mean(ratios))
    for name in RANKINGS:
        assert merits(X, y, name) == pytest.approx(expected[name])


@pytest.mark.parametrize("ranking", RANKINGS)
@pytest.mark.parametrize("y", [[0, 0, 0, 1], [0, 0, 1, 2]])
def test_constant_columns_and_classes_of_one_have_finite_merits(ranking, y):
    scores = np.column_stack([[0.1] * 4, [0, 1, 0.1, 0.5], np.multiply(y, 9)])
    constant, weak, perfect = merits(scores, np.array(y), ranking)
    assert constant == (0.5 if ranking == "auc" else 0)
    assert constant <= weak < perfect < np.inf
    assert merits(scores[:, :1], np.array(y), ranking) == constant


def test_an_unknown_ranking_is_named():
    with pytest.raises(ValueError, match="not 'gini'"):
        merits(*WINE, "gini")
