import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from roughdx.methods.numerics.exponential import decay
from roughdx.methods.numerics.linear import product
from roughdx.methods.numerics.platt import fit_sigmoids, probabilities
from roughdx.methods.ranking.auc import aucs

sizes = st.integers(1, 12)


@given(sizes, sizes, sizes)
def test_product_is_matrix_multiplication(rows, inner, columns):
    rng = np.random.default_rng(0)
    left, right = rng.normal(size=(rows, inner)), rng.normal(size=(columns, inner)).T
    assert product(left, right) == pytest.approx(left @ right)


@given(st.floats(0, 300))
def test_decay_is_the_exponential(x):
    assert decay(x) == pytest.approx(math.exp(-x), rel=1e-13, abs=0)


@given(sizes, sizes, st.data())
def test_auc_equals_scikit_learns_with_ties(positives, negatives, data):
    values = st.integers(-2, 2) | st.floats(-3, 3)
    scores = data.draw(arrays(float, (2, positives + negatives), elements=values))
    truth = np.arange(positives + negatives) < positives
    expected = [roc_auc_score(truth, row) for row in scores]
    assert aucs(scores[:, truth], scores[:, ~truth]) == pytest.approx(expected)


@given(st.integers(1, 500), st.integers(1, 500), st.sampled_from([0, 1, 1000]), st.integers(-9, 9))
def test_the_sigmoid_is_the_likeliest_for_platts_targets(inside, outside, gap, power):
    member = np.arange(inside + outside) < inside
    scores = np.random.default_rng(inside).standard_cauchy(len(member)) + gap * member
    ((slope, offset),) = fit_sigmoids(scores[None] * 10.0**power, member[None])
    targets = np.where(member, (inside + 1) / (inside + 2), 1 / (outside + 2))
    misses = expit(slope * 10.0**power * scores + offset) - targets
    assert [misses.mean(), (misses * scores).mean() / scores.std()] == pytest.approx(
        [0, 0], abs=1e-8
    )


def test_probabilities_stay_finite_when_every_class_is_ruled_out():
    chances = probabilities(np.full((3, 1), -1e300), np.tile([1.0, 0.0], (3, 1)))
    assert chances[0] == pytest.approx([1 / 3] * 3)


@given(st.integers(1, 60), st.integers(1, 60), st.integers(1, 80), st.integers(-40, 40))
def test_auc_counts_every_pair_in_long_runs_and_ties(positives, negatives, values, gap):
    rng = np.random.default_rng(values)
    high, low = (
        rng.integers(0, values, (3, positives)) + gap,
        rng.integers(0, values, (3, negatives)),
    )
    halves = (np.sign(high[:, :, None] - low[:, None]) + 1).sum(axis=(1, 2))
    assert np.array_equal(aucs(high, low), halves / (2 * positives * negatives))
