"""The forest, against the definition of its splits and against scikit-learn's."""

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from roughdx.methods.forest.classifier import RandomForest, grow_trees
from roughdx.methods.forest.trees import add_votes


@parametrize_with_checks([RandomForest(10)])
def test_it_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


def one_tree(X, y, counts, leaf):
    return next(grow_trees(X, y, iter([(counts, np.uint64(1))]), X.shape[1], leaf))


@pytest.mark.parametrize(("seed", "classes", "leaf"), [(0, 2, 1), (1, 3, 1), (2, 4, 5)])
def test_each_split_is_the_purest_and_no_leaf_could_be_split(seed, classes, leaf):
    rng = np.random.default_rng(seed)
    X = np.c_[rng.normal(size=150), rng.integers(4, size=(150, 2)), np.ones(150)]
    y, counts = rng.integers(classes, size=150), rng.poisson(1, 150)
    nodes, cuts, shares = one_tree(X, y, counts, leaf)

    def totals(rows):
        return np.bincount(y[rows], counts[rows], classes)

    def purity(rows, goes_left):
        sides = rows[goes_left], rows[~goes_left]
        if min(map(len, sides)) < leaf:
            return 0
        return sum((totals(side) ** 2).sum() / totals(side).sum() for side in sides)

    inside = {0: np.flatnonzero(counts)}
    for node, (column, child) in enumerate(nodes.tolist()):
        rows = inside[node]
        assert shares[node] == pytest.approx(totals(rows) / totals(rows).sum())
        best = max(purity(rows, values <= cut) for values in X[rows].T for cut in set(values))
        if not child:
            assert best == 0 or len(set(y[rows])) == 1
            continue
        values = X[rows, column]
        goes_left = values <= cuts[node]
        assert purity(rows, goes_left) == pytest.approx(best)
        assert cuts[node] == pytest.approx((values[goes_left].max() + values[~goes_left].min()) / 2)
        inside[child], inside[child + 1] = rows[goes_left], rows[~goes_left]


def test_a_tree_on_thousands_of_distinct_values_is_scikit_learns():
    rng = np.random.default_rng(0)
    X, new = rng.permutation(9000)[:, None] * 1.0, rng.integers(18000, size=(700, 1)) / 2
    y, counts = (np.sin(X[:, 0] / 300) > rng.normal(size=9000)) * 1, rng.poisson(3, 9000) + 1
    votes = np.zeros((700, 2))
    add_votes(new, *one_tree(X, y, counts, 200), votes)
    stock = DecisionTreeClassifier(min_samples_leaf=200).fit(X, y, sample_weight=counts)
    assert votes == pytest.approx(stock.predict_proba(new))


@pytest.mark.parametrize("classes", [2, 3])
def test_it_differs_from_scikit_learns_forest_as_one_seed_does_from_another(classes):
    X, y = make_classification(700, 10, n_informative=5, n_classes=classes, random_state=0)
    ours, stock, reseeded = (
        forest.fit(X[:200], y[:200]).predict_proba(X[200:])
        for forest in (
            RandomForest(200, random_state=0),
            RandomForestClassifier(200, random_state=0),
            RandomForestClassifier(200, random_state=1),
        )
    )
    assert np.mean((ours - stock) ** 2) < 1.25 * np.mean((reseeded - stock) ** 2)


def test_the_seed_decides_the_forest():
    X, y = make_classification(random_state=0)
    first, again, other = (
        RandomForest(5, random_state=seed).fit(X, y).predict_proba(X) for seed in (0, 0, 1)
    )
    assert (first == again).all() and (first != other).any()
