import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.utils.estimator_checks import parametrize_with_checks

from roughdx import BPClassifier, GABPClassifier

both = pytest.mark.parametrize("network", [BPClassifier, GABPClassifier])
WINE = load_wine(return_X_y=True)
WDBC = load_breast_cancer(return_X_y=True)


@parametrize_with_checks([BPClassifier(epochs=100), GABPClassifier(generations=5, epochs=100)])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@both
@pytest.mark.parametrize("seed", range(3))
def test_learns_xor(network, seed):
    X = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (20, 1))
    assert network(random_state=seed).fit(X, X[:, 0] ^ X[:, 1]).score(X, X[:, 0] ^ X[:, 1]) == 1


@both
def test_learns_small_classes_among_three(network):
    X, codes = (part[np.r_[0:12, 59:140]] for part in WINE)
    y = np.array(["c", "a", "b"])[codes]
    model = network(trainer="momentum", random_state=0).fit(X, y)
    assert model.score(X, y) == 1
    assert model.predict_proba(X).sum(axis=1) == pytest.approx(1)
    assert model.n_weights_ == len(model.weights_) == 10 * 14 + 3 * 11


@both
def test_the_loss_curve_settles_at_the_error_of_the_fitted_network(network, wisconsin):
    for X, y in WDBC, (np.nan_to_num(wisconsin[0], nan=1), wisconsin[1]):
        model = network(epochs=1000, random_state=0).fit(X, y)
        curve = model.loss_curve_
        assert len(curve) == model.epochs + 1
        assert curve[-1] == pytest.approx(np.mean((model.predict_proba(X)[:, 1] - y) ** 2))
        assert curve[-1] < 0.025
        assert np.ptp(curve[-100:]) < 0.001


def test_bp_starts_uniform_between_minus_one_and_one():
    weights = BPClassifier(epochs=0, random_state=0).fit(*WDBC).weights_
    assert -1 < weights.min() < -0.9
    assert 0.9 < weights.max() < 1


@pytest.mark.parametrize("data", [WDBC, WINE])
def test_the_ga_never_loses_ground_and_hands_its_best_to_bp(data):
    model = GABPClassifier(generations=30, epochs=1, random_state=0).fit(*data)
    assert len(model.ga_curve_) == 31
    assert (np.diff(model.ga_curve_) <= 0).all()
    assert model.ga_curve_[-1] < model.ga_curve_[0] / 2
    assert model.ga_curve_[-1] == pytest.approx(model.loss_curve_[0], rel=1e-5)


def test_work_counts_every_pass_of_every_weight_over_every_row():
    one_pass = 569 * (2 * 31 + 3)
    assert BPClassifier(hidden=2, epochs=5).fit(*WDBC).work_ == (5 * 3 + 1) * one_pass
    model = GABPClassifier(hidden=2, population=6, generations=3, elite=2, epochs=5).fit(*WDBC)
    assert model.work_ == (6 + 3 * 4 + 5 * 3 + 1) * one_pass


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_units_do_not_matter(unit):
    X, y = WINE
    model = BPClassifier(epochs=50, random_state=0)
    expected = model.fit(X, y).predict_proba(X)
    assert model.fit((X + 7) * unit, y).predict_proba((X + 7) * unit) == pytest.approx(expected)


@pytest.mark.parametrize("constant", [0, 0.1])
def test_a_column_that_was_constant_in_training_has_no_say(constant):
    X = np.insert(WINE[0], 0, constant, axis=1)
    model = BPClassifier(random_state=0).fit(X, WINE[1])
    assert model.score(X, WINE[1]) > 0.99
    changed = np.insert(WINE[0], 0, 500, axis=1)
    assert np.array_equal(model.predict_proba(changed), model.predict_proba(X))


def test_a_row_gets_the_same_bits_alone_as_in_company():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 3))
    model = BPClassifier(epochs=5, random_state=0).fit(X, np.arange(100) % 12)
    alone = np.vstack([model.predict_proba([row]) for row in X])
    assert np.array_equal(alone, model.predict_proba(X))


@both
def test_the_seed_alone_decides_the_bits(network):
    X, y = WINE
    first, again, other = (
        network(epochs=20, random_state=seed).fit(table, y).weights_
        for seed, table in [(1, X), (1, np.asfortranarray(X)), (2, X)]
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.slow
def test_a_generic_cpu_gives_the_same_bits():
    jobs = [(GABPClassifier(epochs=200, random_state=0), *data) for data in (WDBC, WINE)]
    script = (
        "import pickle, sys\n"
        "jobs = pickle.load(sys.stdin.buffer)\n"
        "pickle.dump([(m.fit(X, y), m.predict_proba(X)) for m, X, y in jobs], sys.stdout.buffer)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        input=pickle.dumps(jobs),
        env=os.environ | {"NUMBA_CPU_NAME": "generic"},
        stdout=subprocess.PIPE,
        check=True,
    )
    for (model, X, y), (generic, scores) in zip(jobs, pickle.loads(done.stdout), strict=True):
        native = clone(model).fit(X, y)
        assert native.predict_proba(X).tobytes() == scores.tobytes()
        for name in "ga_curve_", "loss_curve_", "weights_":
            assert getattr(native, name).tobytes() == getattr(generic, name).tobytes()


@both
def test_divergence_names_the_learning_rate(network):
    with pytest.raises(ValueError, match="diverged with learning_rate=1000000"):
        network(learning_rate=1e6, random_state=0).fit(*WINE)


@both
def test_one_class_is_refused(network):
    with pytest.raises(ValueError, match="one class: benign"):
        network().fit([[1], [2]], ["benign", "benign"])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("hidden", 0),
        ("hidden", 2.5),
        ("epochs", -1),
        ("learning_rate", 0),
        ("learning_rate", np.nan),
        ("momentum", 1),
        ("weight_decay", -0.1),
        ("trainer", "newton"),
        ("population", 1),
        ("generations", -1),
        ("crossover", 1.1),
        ("mutation", "low"),
        ("elite", 0),
        ("elite", 50),
    ],
)
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        GABPClassifier(**{name: value}).fit(*WINE)
