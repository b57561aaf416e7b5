"""Working a block at a time must not change a bit."""

import numpy as np
import pytest

from roughdx.methods.numerics.blocks import by_column, extremes, row_blocks
from roughdx.methods.numerics.linear import product
from roughdx.methods.numerics.scale import learn_scale
from roughdx.methods.ranking.auc import aucs
from roughdx.methods.ranking.ga_auc import GAAUCClassifier


@pytest.fixture(params=[(3, 2), (70_001, 1), (40_001, 2), (5_003, 31), (3, 70_001)], ids=str)
def table(request):
    return np.random.default_rng(0).normal(3, 20, request.param)


@pytest.mark.parametrize("multiple", [1, 64])
def test_blocks_cover_each_row_once_in_order(table, multiple):
    blocks = list(row_blocks(table, multiple))
    assert np.array_equal(np.vstack([table[rows] for rows in blocks]), table)
    assert not any(rows.start % multiple for rows in blocks)


@pytest.mark.parametrize("order", "CF")
def test_columns_extremes_and_scale_are_those_of_numpy(table, order):
    given = np.array(table, order=order)
    assert by_column(given).flags.c_contiguous
    assert np.array_equal(by_column(given), table.T)
    assert np.array_equal(extremes(given), [table.min(axis=0), table.max(axis=0)])
    peak = np.abs(table).max(axis=0)
    unit = table / peak
    assert np.array_equal(learn_scale(given), [unit.mean(axis=0) * peak, unit.std(axis=0) * peak])
    assert np.array_equal(given, table)


@pytest.mark.parametrize("inner", [0, 3, 32, 35, 70])
def test_a_product_adds_four_terms_at_a_time_across_strips(inner):
    rng = np.random.default_rng(0)
    left, right = rng.normal(size=(3, inner)), rng.normal(size=(inner, 2_100))
    terms, expected = left.T[:, :, None] * right[:, None], np.zeros((3, 2_100))
    whole = inner - inner % 4
    for a, b, c, d in terms[:whole].reshape(-1, 4, 3, 2_100):
        expected += (a + b) + (c + d)
    for term in terms[whole:]:
        expected += term
    assert np.array_equal(product(left, right, np.full_like(expected, np.nan)), expected)


def test_ga_auc_reports_the_auc_of_its_weights_on_a_long_table():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(9_000, 20))
    y = X[:, 0] + rng.normal(size=len(X)) > 0
    model = GAAUCClassifier(population=6, generations=2, random_state=0).fit(X, y)
    scores = product(model.coef_, ((X - model.mean_) / model.scale_).T)
    assert model.auc_ == aucs(scores[:, y], scores[:, ~y])[0]
    assert np.array_equal(model.predict_proba(X)[-5:], model.predict_proba(X[-5:]))
