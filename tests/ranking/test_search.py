import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.decomposition import PCA
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.utils.estimator_checks import parametrize_with_checks

from roughdx.methods.ranking.components import RANKINGS, merits
from roughdx.methods.ranking.ga_auc import GAAUCClassifier
from roughdx.methods.ranking.search import RankedPCAClassifier, fit_rankings
from roughdx.methods.svm import CalibratedSvm

WINE = load_wine(return_X_y=True)
WDBC = load_breast_cancer(return_X_y=True)
CLASSIFIERS = [
    GAAUCClassifier(generations=10, random_state=0),
    CalibratedSvm(random_state=0),
    GaussianNB(),
]
each_classifier = pytest.mark.parametrize("classifier", CLASSIFIERS, ids=["ga", "svm", "bayes"])


@parametrize_with_checks([RankedPCAClassifier(GaussianNB(), components=3)])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize("ranking", RANKINGS)
def test_the_search_equals_an_obvious_one(ranking):
    X, y, new = WDBC[0][:400], WDBC[1][:400], WDBC[0][400:]
    pca = make_pipeline(StandardScaler(), PCA()).fit(X)
    scores = pca.transform(X)
    order = np.argsort(-merits(scores, y, ranking))
    accuracies, staged = [], []
    for size in range(1, 13):
        bayes = GaussianNB().fit(scores[:, order[:size]], y)
        accuracies.append(bayes.score(scores[:, order[:size]], y))
        staged.append(bayes.predict(pca.transform(new)[:, order[:size]]))
    best = accuracies.index(max(accuracies))

    model = RankedPCAClassifier(GaussianNB(), ranking, 12).fit(X, y)
    assert model.training_accuracy_.tolist() == accuracies
    assert np.array_equal(model.subset_, order[: best + 1])
    assert np.array_equal(list(model.staged_predict(new)), staged)
    assert np.array_equal(model.predict(new), staged[best])
    assert np.array_equal(model.predict_proba(new).argmax(axis=1), staged[best])


def test_a_tie_goes_to_the_smallest_subset():
    y = np.arange(40) % 2
    X = np.random.default_rng(0).normal(size=(40, 3)) + 20 * y[:, None]
    model = RankedPCAClassifier(GaussianNB()).fit(X, y)
    assert model.training_accuracy_.tolist() == [1, 1, 1]
    assert model.subset_.tolist() == [0]


def test_an_svm_on_every_component_is_the_svm_on_the_standardised_inputs():
    X, y = WINE
    plain = CalibratedSvm(random_state=0).fit(scale(X), y)
    last = RankedPCAClassifier(plain).fit(X, y).classifiers_[-1]
    assert last.sigmoids_ == pytest.approx(plain.sigmoids_, abs=1e-3)


@each_classifier
def test_shared_fits_equal_separate_fits(classifier):
    X, y = WINE
    models = fit_rankings(classifier, X, y, RANKINGS, 6)
    assert tuple(models) == RANKINGS
    for ranking, shared in models.items():
        alone = RankedPCAClassifier(classifier, ranking, 6).fit(X, y)
        assert shared.get_params() == alone.get_params()
        assert np.array_equal(shared.training_accuracy_, alone.training_accuracy_)
        assert np.array_equal(shared.predict_proba(X), alone.predict_proba(X))
        assert np.array_equal(list(shared.staged_predict(X)), list(alone.staged_predict(X)))
    subsets = {frozenset(m.order_[:size]) for m in models.values() for size in range(1, 7)}
    assert len({id(fit) for m in models.values() for fit in m.classifiers_}) == len(subsets) < 24


@each_classifier
def test_noise_scores_chance(classifier):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 500)), rng.permutation(60) % 2
    model = RankedPCAClassifier(classifier, components=10)
    assert clone(model).fit(X, y).score(X, y) > 0.8
    assert 0.3 < cross_val_score(model, X, y, cv=StratifiedKFold(5)).mean() < 0.7


def test_constant_and_repeated_columns_add_no_component():
    X, y = WINE
    model = RankedPCAClassifier(GaussianNB()).fit(np.c_[X, 2 * X[:, :3], np.full(len(X), 0.1)], y)
    assert len(model.order_) == len(model.training_accuracy_) == 13


def test_a_table_of_constants_is_refused():
    with pytest.raises(ValueError, match="every input is constant"):
        RankedPCAClassifier(GaussianNB()).fit(np.full((4, 2), 0.1), [0, 0, 1, 1])


@pytest.mark.slow
def test_another_cpu_gives_the_same_bits():
    models = [RankedPCAClassifier(classifier, components=6) for classifier in CLASSIFIERS[:2]]
    jobs = [(model, *data) for model in models for data in (WDBC, WINE)]
    script = (
        "import pickle, sys\n"
        "jobs = pickle.load(sys.stdin.buffer)\n"
        "pickle.dump([m.fit(X, y).predict_proba(X) for m, X, y in jobs], sys.stdout.buffer)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        input=pickle.dumps(jobs),
        env=os.environ | {"NUMBA_CPU_NAME": "generic", "OPENBLAS_CORETYPE": "Nehalem"},
        stdout=subprocess.PIPE,
        check=True,
    )
    for (model, X, y), chances in zip(jobs, pickle.loads(done.stdout), strict=True):
        assert model.fit(X, y).predict_proba(X).tobytes() == chances.tobytes()
