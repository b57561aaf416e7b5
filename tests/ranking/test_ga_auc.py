import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import parametrize_with_checks

from roughdx.methods.ranking.ga_auc import GAAUCClassifier

WINE = load_wine(return_X_y=True)
WDBC = load_breast_cancer(return_X_y=True)


@parametrize_with_checks([GAAUCClassifier(generations=10)])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize("generations", [0, 3, 100])
@pytest.mark.parametrize(("data", "labels"), [(WDBC, [1]), (WINE, [0, 1, 2])])
def test_the_reported_auc_is_that_of_the_returned_weights(data, labels, generations):
    X, y = data
    model = GAAUCClassifier(generations=generations, random_state=0).fit(X, y)
    scores = model.coef_ @ scale(X).T
    areas = [roc_auc_score(y == label, row) for label, row in zip(labels, scores, strict=True)]
    assert model.auc_ == pytest.approx(np.mean(areas), abs=1e-12)


def test_evolution_raises_the_auc():
    start, end = (GAAUCClassifier(generations=n, random_state=0).fit(*WDBC) for n in (0, 100))
    assert start.auc_ < 0.995 < end.auc_


@pytest.mark.parametrize("data", [WDBC, WINE])
def test_held_out_rows_get_accurate_classes_and_fair_probabilities(data):
    X, y = data
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    model = GAAUCClassifier(random_state=0)
    chances = cross_val_predict(model, X, y, cv=folds, method="predict_proba")
    assert np.mean(chances.argmax(axis=1) == y) >= 0.95
    assert log_loss(y, chances) < 0.2


def test_separable_rows_earn_only_the_confidence_of_their_number():
    model = GAAUCClassifier(random_state=0).fit([[0]] * 3 + [[1]] * 8, [0] * 3 + [1] * 8)
    assert model.predict_proba([[0], [1]])[:, 1] == pytest.approx([1 / 5, 9 / 10])


@pytest.mark.filterwarnings("error:overflow")
def test_weights_do_not_overflow_when_every_direction_ties():
    model = GAAUCClassifier(500, 1500, crossover=1, random_state=0).fit([[0], [0]], [0, 1])
    assert model.auc_ == 0.5
    assert model.predict_proba([[3]]).tolist() == [[0.5, 0.5]]


def test_a_column_that_was_constant_in_training_has_no_say():
    X, changed = (np.insert(WINE[0], 0, value, axis=1) for value in (0.1, 500))
    model = GAAUCClassifier(generations=5, random_state=0).fit(X, WINE[1])
    assert not model.coef_[:, 0].any()
    assert np.array_equal(model.predict_proba(changed), model.predict_proba(X))


def test_the_seed_alone_decides_the_bits():
    X, y = WINE
    first, again, other = (
        GAAUCClassifier(generations=5, random_state=seed).fit(table, y).predict_proba(table)
        for seed, table in [(1, X), (1, np.asfortranarray(X)), (2, X)]
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
