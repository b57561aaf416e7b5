from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from roughdx.methods.networks import pair_kernels, shortcut_kernels, vote_kernels
from roughdx.methods.networks.forward import count_weights
from roughdx.methods.networks.hidden_reduct import fill_hidden
from roughdx.methods.networks.lanes import LANES
from roughdx.methods.networks.tiles import make_batch, make_nodes, tile, untile


@st.composite
def problems(draw):
    rows = draw(st.sampled_from([LANES - 1, LANES, LANES + 1]) | st.integers(1, 3 * LANES))
    features, hidden, outputs = (draw(st.integers(1, most)) for most in (5, 3, 3))
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    return rng, rng.normal(size=(rows, features)), rng.integers(0, 2, (rows, outputs)), hidden


def layer(weights, sources):
    weights = weights.reshape(-1, sources.shape[1] + 1)
    return weights[:, 0] + sources @ weights[:, 1:].T


def compare(plain, fill, measure, weights, targets):
    """Check the outputs and the error against NumPy, and the gradient against differences."""
    out = tile(np.zeros(targets.shape))
    fill(out)
    assert untile(out, len(targets)) == pytest.approx(plain(weights), abs=1e-5)
    gradient = np.full_like(weights, np.nan)
    expected = ((plain(weights) - targets) ** 2).sum() / len(targets)
    assert measure(weights, gradient) == pytest.approx(expected, abs=1e-4)
    spare = np.empty_like(weights)
    slopes = [
        (measure(weights + nudge, spare) - measure(weights - nudge, spare)) / 2e-7
        for nudge in 1e-7 * np.eye(len(weights))
    ]
    assert gradient == pytest.approx(slopes, abs=5e-5)


@given(problems())
def test_direct_links(problem):
    rng, X, targets, hidden = problem
    features, outputs = X.shape[1], targets.shape[1]
    core = np.flatnonzero(rng.random(features) < 0.5)
    layered = count_weights(features, hidden, outputs)
    weights = rng.uniform(-1, 1, layered + outputs * len(core))

    def plain(point):
        lower, upper, direct = np.split(point, [hidden * (features + 1), layered])
        shortcut = X[:, core] @ direct.reshape(outputs, len(core)).T
        return expit(layer(upper, np.tanh(layer(lower, X))) + shortcut)

    nodes = make_nodes(hidden, outputs)
    fill = partial(shortcut_kernels.fill_outputs, weights, tile(X), core, nodes)
    measure = partial(shortcut_kernels.error_and_gradient, make_batch(X, targets), core, nodes)
    compare(plain, fill, measure, weights, targets)


@given(problems(), st.sampled_from([(0, 0, 2), (1, 0, 1), (0, 1, 1)]))
def test_rough_neurons(problem, shape):
    rng, low, targets, hidden = problem
    X, outputs = np.hstack([low, low + rng.random(low.shape)]), targets.shape[1]
    wiring = tuple(part * low.shape[1] for part in shape)
    reads = wiring[2]
    weights = rng.uniform(-1, 1, count_weights(reads, 2 * hidden, outputs))

    def plain(point):
        lower, upper = np.split(point, [2 * hidden * (reads + 1)])
        halves = [
            np.tanh(layer(lower.reshape(hidden, 2, -1)[:, half], X[:, first : first + reads]))
            for half, first in enumerate(wiring[:2])
        ]
        pairs = np.stack([np.maximum(*halves), np.minimum(*halves)], axis=2)
        return expit(layer(upper, pairs.reshape(len(X), -1)))

    nodes = make_nodes(4 * hidden, outputs)
    fill = partial(pair_kernels.fill_outputs, weights, tile(X), wiring, nodes)
    measure = partial(pair_kernels.error_and_gradient, make_batch(X, targets), wiring, nodes)
    compare(plain, fill, measure, weights, targets)


@given(problems())
def test_votes(problem):
    rng, X, targets, _ = problem
    features, outputs = X.shape[1], targets.shape[1]
    edges = np.r_[0, np.sort(rng.integers(0, features + 1, outputs - 1)), features]
    weights = rng.uniform(-1, 1, features + outputs)

    def plain(point):
        parts = np.split(point, edges[1:-1] + np.arange(1, outputs))
        return expit(np.hstack(list(map(layer, parts, np.split(X, edges[1:-1], axis=1)))))

    fill = partial(vote_kernels.fill_outputs, weights, tile(X), edges)
    batch, nodes = make_batch(X, targets), make_nodes(0, outputs)
    measure = partial(vote_kernels.error_and_gradient, batch, edges, nodes)
    compare(plain, fill, measure, weights, targets)


@given(problems())
def test_hidden_activations(problem):
    rng, X, _, hidden = problem
    weights = rng.uniform(-1, 1, hidden * (X.shape[1] + 1))
    out = tile(np.zeros((len(X), hidden)))
    fill_hidden(weights, tile(X), out)
    assert untile(out, len(X)) == pytest.approx(np.tanh(layer(weights, X)), abs=1e-5)
