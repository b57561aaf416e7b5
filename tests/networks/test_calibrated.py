"""The calibrated trainer: its arithmetic against slow versions, and what it promises on real
tables.
"""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, log_softmax
from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import parametrize_with_checks

import roughdx
from roughdx.evaluation.calibration import slope
from roughdx.methods.networks.calibrated.inputs import REACH, RobustScale
from roughdx.methods.networks.calibrated.kernels import Wiring, loss_and_gradient, minimise
from roughdx.methods.networks.tiles import make_batch, make_nodes, tile
from roughdx.methods.numerics.exponential import logarithm

NETWORKS = [
    roughdx.BPClassifier(random_state=0),
    roughdx.GABPClassifier(generations=5, random_state=0),
    roughdx.BinaryGABPClassifier(generations=5, random_state=0),
    roughdx.UnionCoreClassifier(random_state=0),
    roughdx.RuleNetworkClassifier(random_state=0),
    roughdx.RoughNeuronClassifier(random_state=0),
    roughdx.HiddenReductClassifier(random_state=0),
]
each_network = pytest.mark.parametrize("network", NETWORKS, ids=lambda one: type(one).__name__)


def noisy(rows, seed=0, signal=1.0):
    """Two of eight columns matter a little, and one case in five is positive."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 8))
    risk = expit(signal * (X[:, 0] - 0.7 * X[:, 1]) - 1.7)
    X[:, 1] = np.exp(X[:, 1])
    X[rng.random(X.shape) < 0.03] = np.nan
    return X, (rng.random(rows) < risk) * 1


def skill(network, X, y):
    return 1 - ((network.predict_proba(X)[:, 1] - y) ** 2).mean() / y.var()


@parametrize_with_checks(NETWORKS)
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@given(st.floats(1e-300, 1e300))
def test_the_logarithm(x):
    assert logarithm(x) == pytest.approx(np.log(x), rel=1e-13, abs=1e-13)


def obvious_loss(weights, X, y, wiring, outputs):
    hidden, first, stagger, reads, direct, paired = wiring
    lower = weights[: hidden * (reads + 1)].reshape(hidden, reads + 1)
    upper = weights[hidden * (reads + 1) :].reshape(outputs, -1)
    nodes = np.zeros((len(X), hidden))
    for node, own in enumerate(lower):
        nodes[:, node] = np.tanh(own[0] + X[:, first + node % 2 * stagger :][:, :reads] @ own[1:])
    if paired:
        nodes = -np.sort(-nodes.reshape(len(X), -1, 2)).reshape(len(X), -1)
    net = upper[:, 0] + np.hstack([nodes, X[:, :direct]]) @ upper[:, 1:].T
    return -log_softmax(np.c_[0 * net, net] if outputs == 1 else net, axis=1)[
        np.arange(len(y)), y
    ].sum()


@given(
    st.integers(1, 150),
    st.sampled_from([2, 3, 5]),
    st.sampled_from(
        [
            Wiring(0, 0, 0, 0, 6),
            Wiring(3, 0, 0, 6, 6),
            Wiring(2, 2, 0, 4, 0),
            Wiring(4, 2, 2, 2, 2, True),
        ]
    ),
)
def test_the_loss_and_its_gradient_on_the_rows_of_the_mask(rows, classes, wiring):
    rng, outputs = np.random.default_rng(rows), 1 if classes == 2 else classes
    X, y, used = (
        rng.normal(size=(rows, 6)),
        rng.integers(classes, size=rows),
        np.arange(rows) % 3 < 2,
    )
    batch = make_batch(X, np.eye(classes)[y][:, -outputs:])._replace(mask=tile(used[:, None]))
    weights = rng.normal(
        size=wiring.hidden * (wiring.reads + 1) + outputs * (1 + wiring.hidden + wiring.direct)
    )
    gradient, way = np.empty(len(weights)), 1e-6 * rng.normal(size=len(weights))
    loss = loss_and_gradient(
        weights, batch, wiring, make_nodes(2 * wiring.hidden, outputs), gradient
    )
    up, here, down = (
        obvious_loss(weights + step, X[used], y[used], wiring, outputs) for step in (way, 0, -way)
    )
    assert loss == pytest.approx(here, rel=1e-4, abs=1e-4)
    assert 1e6 * gradient @ way == pytest.approx(5e5 * (up - down), rel=1e-3, abs=0.02)


def test_without_hidden_nodes_the_minimiser_finds_scikit_learns_ridge():
    X, y = noisy(300)
    X, weights = np.nan_to_num(X), np.zeros(9)
    minimise(
        weights,
        np.r_[0.0, np.full(8, 4.0)],
        make_batch(X, y[:, None]),
        Wiring(0, 0, 0, 0, 8),
        make_nodes(0, 1),
        200,
    )
    ridge = LogisticRegression(C=1 / 4, tol=1e-10).fit(X, y)
    assert weights == pytest.approx(np.r_[ridge.intercept_, ridge.coef_[0]], abs=2e-3)


@given(
    st.lists(
        st.lists(st.floats(-1e100, 1e100) | st.just(np.nan), min_size=2, max_size=2), min_size=1
    )
)
def test_every_input_is_finite_and_within_reach(rows):
    table = np.array(rows)
    inputs = RobustScale.learn(table)(np.vstack([table, [[1e150, np.nan], [-1e150, 0]]]))
    assert (np.abs(inputs) <= REACH).all()


@each_network
def test_it_is_calibrated_on_a_small_noisy_table(network):
    X, y = noisy(20_000, seed=99)
    slopes = [
        slope(y == 1, network.fit(*noisy(300, seed)).predict_proba(X)[:, 1]) for seed in range(15)
    ]
    assert 0.8 < np.median(slopes) < 1.25
    assert skill(network, X, y) > 0.1


@each_network
def test_noise_gives_the_prevalence(network):
    assert skill(network.fit(*noisy(200, signal=0)), *noisy(5000, seed=1, signal=0)) > -0.03


@each_network
def test_one_mistyped_cell_changes_little(network):
    (X, y), fresh = noisy(300), noisy(5000, seed=1)
    clean = skill(network.fit(X, y), *fresh)
    X[0, 0] = 1e4
    assert skill(network.fit(X, y), *fresh) > clean - 0.02


def test_groups_keep_repeated_visits_from_passing_for_signal():
    (X, y), fresh = noisy(60, signal=0), noisy(5000, seed=1, signal=0)
    visits, network = np.repeat(np.arange(60), 6), roughdx.BPClassifier(random_state=0)
    assert skill(network.fit(X[visits], y[visits]), *fresh) < -0.3
    assert skill(network.fit(X[visits], y[visits], groups=visits), *fresh) > -0.15


def test_being_missing_and_an_interaction_are_learnt():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1200, 3))
    X[rng.random(1200) < 0.3, 2] = np.nan
    y = np.isnan(X[:, 2]) | (X[:, 0] * X[:, 1] > 0)
    assert roughdx.BPClassifier(random_state=0).fit(X[:600], y[:600]).score(X[600:], y[600:]) > 0.92


def test_the_ga_start_never_ends_with_a_higher_objective():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 5))
    y = X[:, 0] * X[:, 1] + rng.normal(0, 0.5, 400) > 0
    plain, started = (network.fit(X, y).members_ for network in NETWORKS[:2])
    gains = [one.value - other.value for one, other in zip(plain, started, strict=True)]
    assert min(gains) >= 0 < max(gains)


def test_a_setting_of_the_papers_trainers_keeps_its_meaning():
    X, y = np.nan_to_num(noisy(100)[0]), noisy(100)[1]
    stated, named = (
        roughdx.BPClassifier(weight_decay=0.3, random_state=0, **more).fit(X, y).weights_
        for more in ({}, {"trainer": "momentum", "epochs": 1000})
    )
    assert stated.tobytes() == named.tobytes()
    with pytest.raises(ValueError, match="takes no weight_decay"):
        roughdx.BPClassifier(weight_decay=0.3, trainer="calibrated").fit(X, y)
