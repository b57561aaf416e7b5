import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roughdx.methods.networks.descent import descend
from roughdx.methods.networks.forward import SPAN, count_weights, fill_outputs, population_errors
from roughdx.methods.networks.gradient import error_and_gradient
from roughdx.methods.networks.lanes import LANES
from roughdx.methods.networks.tiles import make_batch, make_nodes, tile, untile


@st.composite
def problems(draw):
    rows = draw(st.sampled_from([LANES - 1, LANES, LANES + 1]) | st.integers(1, 3 * LANES))
    features, hidden, outputs = (draw(st.integers(1, most)) for most in (11, 7, 4))
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    weights = rng.uniform(-1, 1, count_weights(features, hidden, outputs))
    return weights, rng.normal(size=(rows, features)), rng.integers(0, 2, (rows, outputs)), hidden


def plain_outputs(weights, X, hidden):
    lower, upper = np.split(weights, [hidden * (X.shape[1] + 1)])
    lower, upper = lower.reshape(hidden, -1), upper.reshape(-1, hidden + 1)
    activations = np.tanh(lower[:, 0] + X @ lower[:, 1:].T)
    return 1 / (1 + np.exp(-(upper[:, 0] + activations @ upper[:, 1:].T)))


def plain_error(weights, X, targets, hidden):
    return ((plain_outputs(weights, X, hidden) - targets) ** 2).sum() / len(X)


def kernel_outputs(weights, X, hidden, outputs):
    out = tile(np.zeros((len(X), outputs)))
    fill_outputs(weights, tile(X), make_nodes(hidden, outputs), out)
    return untile(out, len(X))


def finite_differences(function, point):
    nudges = 1e-6 * np.eye(len(point))
    return np.array([function(point + nudge) - function(point - nudge) for nudge in nudges]) / 2e-6


@given(problems())
def test_tiles_are_aligned_and_give_the_table_back(problem):
    X = problem[1]
    tiles = tile(X)
    assert tiles.ctypes.data % 64 == 0
    assert np.array_equal(untile(tiles, len(X)), X)


@given(problems())
def test_outputs_match_numpy(problem):
    weights, X, targets, hidden = problem
    found = kernel_outputs(weights, X, hidden, targets.shape[1])
    assert found == pytest.approx(plain_outputs(weights, X, hidden), abs=1e-5)


def test_the_activation_is_close_to_tanh_rises_and_never_reaches_its_bounds():
    X = np.linspace(-9, 9, 20_001)[:, None]
    weights = np.array([0.0, 1, 0, 20])
    found = kernel_outputs(weights, X, 1, 1)[:, 0]
    assert found == pytest.approx(plain_outputs(weights, X, 1)[:, 0], abs=5e-6)
    assert 0 < found.min() < found.max() < 1
    assert (np.diff(found) >= 0).all()
    assert (np.diff(found[np.abs(20 * np.tanh(X[:, 0])) < 13]) > 0).all()


@given(problems(), st.sampled_from([np.float32, np.float64]))
def test_population_errors_match_numpy(problem, dtype):
    weights, X, targets, hidden = problem
    population = np.array([weights, -weights, 5 * weights], dtype=dtype)
    batch, nodes = make_batch(X, targets, dtype), make_nodes(hidden, targets.shape[1], dtype)
    expected = [plain_error(member, X, targets, hidden) for member in population]
    assert population_errors(population, batch, nodes) == pytest.approx(expected, abs=1e-4)


@given(problems())
def test_the_gradient_matches_finite_differences_of_the_kernel_and_of_numpy(problem):
    weights, X, targets, hidden = problem
    batch, nodes = make_batch(X, targets), make_nodes(hidden, targets.shape[1])
    gradient = np.full_like(weights, np.nan)
    error = error_and_gradient(weights, batch, nodes, gradient)

    def compiled(point):
        return population_errors(point[None], batch, nodes)[0]

    assert error == compiled(weights)
    for function in compiled, lambda point: plain_error(point, X, targets, hidden):
        assert gradient == pytest.approx(finite_differences(function, weights), abs=1e-5)


def test_descent_follows_the_stated_objective_with_momentum():
    rng = np.random.default_rng(0)
    X, targets = rng.normal(size=(70, 3)), rng.integers(0, 2, (70, 2))
    weights = rng.uniform(-1, 1, count_weights(3, 4, 2))

    def objective(point):
        return plain_error(point, X, targets, 4) + 2.0 * (point**2).sum() / len(X)

    path, step = [weights.copy()], 0
    for _ in range(10):
        step = 0.8 * step - 0.3 * finite_differences(objective, path[-1])
        path.append(path[-1] + step)
    curve = descend(weights, make_batch(X, targets), make_nodes(4, 2), 10, 0.3, 0.8, 2.0)
    assert weights == pytest.approx(path[-1], abs=1e-5)
    assert curve == pytest.approx([plain_error(point, X, targets, 4) for point in path], abs=1e-5)


@pytest.mark.parametrize("features", [SPAN, SPAN + 1, 2 * SPAN + 3])
def test_more_inputs_than_one_span(features):
    rng = np.random.default_rng(0)
    X, targets = rng.normal(size=(70, features)), rng.integers(0, 2, (70, 2))
    weights = rng.uniform(-0.3, 0.3, count_weights(features, 3, 2))
    gradient = np.full_like(weights, np.nan)
    error = error_and_gradient(weights, make_batch(X, targets), make_nodes(3, 2), gradient)
    assert error == pytest.approx(plain_error(weights, X, targets, 3), abs=1e-5)
    expected = finite_differences(lambda point: plain_error(point, X, targets, 3), weights)
    assert gradient == pytest.approx(expected, abs=1e-5)


def test_a_long_table_is_converted_and_tiled_block_by_block():
    X = np.random.default_rng(0).normal(size=(5_001, 40))
    tiles = tile(X, convert=lambda block: 2 * block[:, :7])
    assert np.array_equal(untile(tiles, len(X)), 2 * X[:, :7])
    assert not tiles[-1, :, len(X) % LANES :].any()
