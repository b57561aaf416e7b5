import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from networks.test_kernels import plain_error, plain_outputs, problems
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.utils.estimator_checks import parametrize_with_checks

from roughdx import BPClassifier, GABPClassifier
from roughdx.methods.networks.adaptive import descend_adaptively
from roughdx.methods.networks.backprop import PAPER_TRAINERS
from roughdx.methods.networks.binary_ga_bp import BinaryGABPClassifier
from roughdx.methods.networks.cholesky import solve
from roughdx.methods.networks.jacobian import normal_equations
from roughdx.methods.networks.levenberg_marquardt import (
    LM_MAX_ROWS,
    LM_MAX_WEIGHTS,
    levenberg_marquardt,
)
from roughdx.methods.networks.sequential import descend_by_row
from roughdx.methods.networks.tiles import make_batch, make_nodes

LM = "levenberg_marquardt"
WINE = load_wine(return_X_y=True)
WDBC = load_breast_cancer(return_X_y=True)
each_trainer = pytest.mark.parametrize("trainer", PAPER_TRAINERS)
one_output_and_three = pytest.mark.parametrize("outputs", [1, 3])


def residuals(weights, X, targets, hidden):
    return (plain_outputs(weights, X, hidden) - targets).ravel()


def linearise(weights, *problem):
    """The Jacobian by finite differences, and the residuals."""
    nudges = 1e-6 * np.eye(len(weights))
    rises = [residuals(weights + h, *problem) - residuals(weights - h, *problem) for h in nudges]
    return np.transpose(rises) / 2e-6, residuals(weights, *problem)


def plain_gradient(weights, X, targets, hidden):
    jacobian, misses = linearise(weights, X, targets, hidden)
    return 2 * jacobian.T @ misses / len(X)


def plain_objective(weights, X, targets, hidden, decay):
    return plain_error(weights, X, targets, hidden) + decay * weights @ weights / len(X)


def small_problem(outputs, rows=70):
    rng = np.random.default_rng(outputs)
    X = rng.normal(size=(rows, 3))
    return rng.uniform(-1, 1, 2 * 4 + outputs * 3), X, X[:, :outputs] + X[:, -1:] > 0.5


def assert_follows(path, weights, curve, X, targets):
    assert weights == pytest.approx(path[-1], abs=1e-3)
    assert curve == pytest.approx([plain_error(point, X, targets, 2) for point in path], abs=1e-4)


@given(problems())
def test_the_normal_equations_match_a_jacobian_of_finite_differences(problem):
    weights, X, targets, hidden = problem
    jacobian, misses = linearise(*problem)
    batch, nodes = make_batch(X, targets), make_nodes(hidden, targets.shape[1])
    jtj, jtr = normal_equations(weights, batch, nodes)
    assert np.abs(jtj - np.triu(jacobian.T @ jacobian)).max() < 1e-5 * len(X)
    assert np.abs(jtr - jacobian.T @ misses).max() < 1e-5 * len(X)


@given(st.integers(1, 40), st.integers(1, 40), st.floats(1e-3, 10))
def test_cholesky_matches_lapack(size, rank, ridge):
    rng = np.random.default_rng(size)
    half, vector = rng.normal(size=(rank, size)), rng.normal(size=size)
    expected = np.linalg.solve(half.T @ half + ridge * np.eye(size), vector)
    assert solve(np.triu(half.T @ half), ridge, vector)
    assert vector == pytest.approx(expected)


@pytest.mark.parametrize("corner", [1, 2, np.nan])
def test_cholesky_refuses_a_matrix_that_is_not_positive_definite(corner):
    assert not solve(np.array([[1.0, corner], [0, 1]]), 0.0, np.ones(2))


@pytest.mark.parametrize("classes", [2, 3])
def test_plain_gradient_descent_matches_numpy(classes):
    X, y = small_problem(1)[1], np.arange(70) % classes
    X, targets = (X - X.mean(axis=0)) / X.std(axis=0), np.eye(classes)[y, classes == 2 :]
    model = BPClassifier(hidden=2, epochs=0, trainer="gradient", random_state=0)
    path = [model.fit(X, y).weights_]
    for _ in range(10):
        now = path[-1]
        path.append(now - 0.5 * (plain_gradient(now, X, targets, 2) + 0.6 * now / 70))
    model.set_params(epochs=10).fit(X, y)
    assert_follows(path, model.weights_, model.loss_curve_, X, targets)


@one_output_and_three
def test_sequential_training_matches_numpy(outputs):
    weights, X, targets = small_problem(outputs, rows=12)
    path, now, step, rng = [weights.copy()], weights.copy(), 0, np.random.default_rng(5)
    for _ in range(4):
        for row in rng.permutation(12):
            share = (plain_gradient(now, X[[row]], targets[[row]], 2) + 2 * 0.4 * now / 12) / 12
            step = 0.8 * step - 1.5 * share
            now = now + step
        path.append(now)
    nodes, rng = make_nodes(2, outputs), np.random.default_rng(5)
    curve = descend_by_row(weights, X, targets, nodes, 4, 1.5, 0.8, 0.4, rng)
    assert_follows(path, weights, curve, X, targets)


@one_output_and_three
def test_the_adaptive_rate_matches_numpy(outputs):
    weights, X, targets = small_problem(outputs)
    path, step, rate, dropped = [weights.copy()], 0, 3.0, 0
    for _ in range(20):
        now = path[-1]
        step = 0.9 * step - rate * (plain_gradient(now, X, targets, 2) + 2 * 0.4 * now / 70)
        before, after = (plain_objective(w, X, targets, 2, 0.4) for w in (now, now + step))
        if after < before:
            rate *= 1.05
        else:
            step, rate, dropped = 0, rate * 0.7, dropped + 1
        path.append(now + step)
    assert 0 < dropped < 20
    batch, nodes = make_batch(X, targets), make_nodes(2, outputs)
    curve = descend_adaptively(weights, batch, nodes, 20, 3.0, 0.9, 0.4)
    assert_follows(path, weights, curve, X, targets)


@one_output_and_three
def test_levenberg_marquardt_matches_numpy(outputs):
    weights, X, targets = small_problem(outputs)
    path, damping, dropped = [weights.copy()], 1.0, 0
    while len(path) <= 8:
        now = path[-1]
        jacobian, misses = linearise(now, X, targets, 2)
        curvature = jacobian.T @ jacobian + (0.01 + damping) * np.eye(len(now))
        trial = now - np.linalg.solve(curvature, jacobian.T @ misses + 0.01 * now)
        before, after = (plain_objective(w, X, targets, 2, 0.01) for w in (now, trial))
        if after < before:
            path.append(trial)
            damping /= 4
        else:
            damping, dropped = damping * 4, dropped + 1
    assert dropped > 0
    curve, _ = levenberg_marquardt(weights, make_batch(X, targets), make_nodes(2, outputs), 8, 0.01)
    assert_follows(path, weights, curve, X, targets)


@each_trainer
@pytest.mark.parametrize("classes", [2, 3])
def test_every_trainer_ends_where_the_same_objective_is_flat(trainer, classes):
    X, y = WINE[0][:, [0, 6]], WINE[1].clip(max=classes - 1)
    X, targets = (X - X.mean(axis=0)) / X.std(axis=0), np.eye(classes)[y, classes == 2 :]
    weights = BPClassifier(hidden=2, trainer=trainer, random_state=0).fit(X, y).weights_
    pull = 2 * 0.3 * weights / len(X)
    assert np.abs(plain_gradient(weights, X, targets, 2) + pull).max() < np.abs(pull).max() / 4


@each_trainer
def test_the_defaults_are_stable(trainer, wisconsin):
    for X, y in WINE, WDBC, (np.nan_to_num(wisconsin[0], nan=1), wisconsin[1]):
        model = BPClassifier(trainer=trainer, random_state=0).fit(X, y)
        assert len(model.loss_curve_) == 1001
        assert model.loss_curve_[-100:].max() < 0.025
        assert np.ptp(model.loss_curve_[-100:]) < 0.001
        assert model.score(X, y) > 0.97


@pytest.mark.parametrize("trainer", ["adaptive", LM])
def test_a_guarded_trainer_survives_a_wild_rate_with_no_decay_and_twin_columns(trainer):
    X, y = np.repeat(WINE[0][:, :7], 2, axis=1), WINE[1]
    model = BPClassifier(3, learning_rate=1e6, weight_decay=0, trainer=trainer, random_state=0)
    curve = model.fit(X, y).loss_curve_
    assert (np.diff(curve) <= 0).all()
    assert curve[-1] < curve[0]


def test_levenberg_marquardt_stops_working_once_converged():
    short, long = (
        BPClassifier(hidden=3, epochs=epochs, trainer=LM, random_state=0).fit(*WINE)
        for epochs in (300, 3000)
    )
    assert short.work_ == long.work_
    assert np.array_equal(long.loss_curve_, np.pad(short.loss_curve_, (0, 2700), mode="edge"))


@pytest.mark.parametrize(("trainer", "each"), [("gradient", 3), ("adaptive", 3), ("sequential", 5)])
def test_work_of_the_first_order_trainers(trainer, each):
    model = BPClassifier(hidden=2, epochs=7, trainer=trainer).fit(*WINE)
    assert model.work_ == (7 * each + 1) * 178 * 37


def test_work_of_levenberg_marquardt_includes_its_matrices():
    model = BPClassifier(hidden=2, epochs=1, weight_decay=50, trainer=LM, random_state=0).fit(*WINE)
    # Each of three outputs depends on 31 of the 37 weights. The heavy decay needs one trial only.
    one_pass, matrices = 178 * 37, 178 * 3 * (31 + 31 + 31 * 32 // 2)
    factorise, substitute = sum((i + 1) * (37 - i) for i in range(37)), 37 * 38
    assert 0 <= model.work_ - (3 * one_pass + matrices + factorise + substitute) < one_pass


@pytest.mark.parametrize("network", [BPClassifier, BinaryGABPClassifier])
@pytest.mark.parametrize(
    ("rows", "hidden", "what"),
    [(LM_MAX_ROWS + 1, 1, "rows"), (4, LM_MAX_WEIGHTS // 3 + 1, "weights")],
)
def test_levenberg_marquardt_refuses_a_large_problem(network, rows, hidden, what):
    X = np.arange(rows)[:, None]
    with pytest.raises(ValueError, match=rf"at most \d+ {what}.*'momentum'"):
        network(hidden=hidden, trainer=LM).fit(X, X[:, 0] % 2)


@pytest.mark.parametrize("network", [GABPClassifier, BinaryGABPClassifier])
def test_the_start_does_not_depend_on_the_trainer(network):
    first, *others = (
        network(generations=5, epochs=3, trainer=trainer, random_state=0).fit(*WINE)
        for trainer in PAPER_TRAINERS
    )
    for other in others:
        assert np.array_equal(other.ga_curve_, first.ga_curve_)
        assert other.loss_curve_[0] == first.loss_curve_[0]
    assert len({model.loss_curve_[-1] for model in (first, *others)}) == len(PAPER_TRAINERS)


@parametrize_with_checks(
    [
        BPClassifier(hidden=3, epochs=50, trainer=name)
        for name in PAPER_TRAINERS
        if name != "momentum"
    ]
)
def test_scikit_learn_contract(estimator, check):
    check(estimator)


def run(script, given=None, **environment):
    return subprocess.run(
        [sys.executable, "-c", script],
        input=given,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        check=True,
    ).stdout


@pytest.mark.slow
def test_a_generic_cpu_gives_the_same_bits():
    models = [
        BinaryGABPClassifier(epochs=30, trainer=name, random_state=0) for name in PAPER_TRAINERS
    ]
    script = (
        "import pickle, sys\n"
        "models, data = pickle.load(sys.stdin.buffer)\n"
        "pickle.dump([model.fit(*data) for model in models], sys.stdout.buffer)"
    )
    fitted = run(script, pickle.dumps((models, WINE)), NUMBA_CPU_NAME="generic")
    for model, generic in zip(models, pickle.loads(fitted), strict=True):
        native = clone(model).fit(*WINE)
        for name in "ga_curve_", "loss_curve_", "weights_":
            assert getattr(native, name).tobytes() == getattr(generic, name).tobytes()


def test_momentum_compiles_no_other_trainer():
    script = (
        "import gc, numba, roughdx\n"
        "roughdx.BPClassifier(epochs=1).fit([[0], [1]], [0, 1])\n"
        "kernels = [k for k in gc.get_objects() if type(k) is numba.core.registry.CPUDispatcher]\n"
        "kernels = [k for k in kernels if not k.targetoptions.get('forceinline')]\n"
        "print(*(k.__name__ for k in kernels if k.signatures and 'roughdx' in k.__module__))"
    )
    assert set(run(script).split()) - {b"error_and_gradient"} == {b"descend"}
