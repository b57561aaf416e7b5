"""The baselines that we compute ourselves for speed, against scikit-learn's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB
from sklearn.utils.estimator_checks import parametrize_with_checks
from studies import made_up, settings_of

from roughdx.evaluation.splits import stratified_group_folds
from roughdx.methods.binned_bayes import BinnedBayes
from roughdx.methods.boosting.classifier import BoostedTrees
from roughdx.methods.logistic import NarrowLogistic
from roughdx.methods.mixed_bayes import MixedBayes
from roughdx.methods.rough.discretise import level_cuts
from roughdx.models.training_rows import TrainingRows

SEEDS, CLASSES = st.integers(0, 10**6), st.integers(2, 4)


def table(seed, classes, levels=12, rows=400):
    rng = np.random.default_rng(seed)
    X = rng.integers(levels, size=(rows, 5)).astype(float)
    score = X[:, 0] * X[:, 1] / levels + X[:, 2] + rng.normal(size=rows) * levels / 3
    return X, np.digitize(score, np.quantile(score, np.arange(1, classes) / classes))


@parametrize_with_checks([BoostedTrees(), MixedBayes(), BinnedBayes()])
def test_each_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(("depth", "leaf"), [(1, 1), (3, 10), (8, 25)])
def test_boosting_grows_the_same_trees(classes, depth, leaf):
    """On some tables they part, where scikit-learn's single precision sees a gain of 1e-8."""
    X, y = table(0, classes, rows=1500)
    same = {"max_depth": depth, "min_samples_leaf": leaf, "l2_regularization": 1}
    theirs = HistGradientBoostingClassifier(learning_rate=0.15, max_iter=12, **same).fit(X, y)
    ours = BoostedTrees(12, 0.15, depth, leaf).fit(X, y)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-5)


def test_boosting_samples_its_columns_by_its_seed():
    X, y = table(0, 2)
    first, again, other = (BoostedTrees(sample=0.4, random_state=n).fit(X, y) for n in (0, 0, 1))
    assert (first.values_ == again.values_).all() and (first.nodes_ != other.nodes_).any()
    assert first.score(X, y) > 0.8


@given(st.lists(st.integers(0, 30), min_size=1, max_size=60), st.integers(2, 12))
def test_cuts_are_the_gaps_nearest_to_equal_shares(numbers, levels):
    values, counts = np.unique(numbers, return_counts=True)
    gaps, below = (values[:-1] + values[1:]) / 2, counts.cumsum()[:-1]
    if len(values) > levels:
        wanted = len(numbers) * np.arange(1, levels) / levels
        gaps = gaps[sorted({np.abs(below - one).argmin() for one in wanted})]
    assert level_cuts(np.array(numbers, float)[:, None], levels)[0].tolist() == gaps.tolist()


@given(SEEDS, CLASSES)
def test_the_naive_bayes_models(seed, classes):
    for ours, theirs, levels in (
        (MixedBayes(), GaussianNB(), 12),
        (MixedBayes(), BernoulliNB(), 2),
        (BinnedBayes(pseudocount=0.5), CategoricalNB(alpha=0.5), 6),
    ):
        X, y = table(seed, classes, levels)
        assert ours.fit(X, y).predict_proba(X) == pytest.approx(theirs.fit(X, y).predict_proba(X))


@given(SEEDS, st.sampled_from([0.003, 1, 100]))
def test_logistic_regression_from_any_start(seed, c):
    X, y = table(seed, 2)
    theirs = LogisticRegression(C=c, solver="newton-cholesky", tol=1e-12).fit(X, y).predict_proba(X)
    warm = NarrowLogistic(c)
    warm.start_from(NarrowLogistic(1e4).fit(X, 1 - y))
    for ours in (NarrowLogistic(c), warm):
        assert ours.fit(X, y).predict_proba(X) == pytest.approx(theirs, abs=1e-6)


def test_candidates_that_share_their_preparation_score_as_if_fitted_apart():
    X, y = table(0, 2)
    X[::7, 1] = np.nan
    cases = made_up(X, y)
    nested = settings_of("logistic", c=[0.01, 10], inputs=["all", "reduct"]).build(cases, "all")
    fold = stratified_group_folds(y, cases.groups, 3, 0)
    together = nested.fit(X, y, cases.groups)._held_out(
        nested.members, TrainingRows(X, y, cases.groups), fold
    )
    for name, member in nested.members.items():
        alone = clone(member).fit(X[fold > 0], y[fold > 0]).predict_proba(X[fold == 0])
        assert together[name][fold == 0] == pytest.approx(alone, abs=1e-7)
