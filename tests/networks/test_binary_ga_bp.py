import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from networks.test_kernels import plain_error, problems
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.utils.estimator_checks import parametrize_with_checks

from roughdx.methods.networks import binary_ga_bp
from roughdx.methods.networks.binary_ga_bp import BinaryGABPClassifier
from roughdx.methods.networks.chromosome import MAX_BITS, chromosome_errors, decode, make_layout
from roughdx.methods.networks.tiles import make_batch, make_nodes

WINE = load_wine(return_X_y=True)
WDBC = load_breast_cancer(return_X_y=True)


def plain_decode(chromosome, layout):
    size, genes = np.split(chromosome, [layout.size_bits])
    hidden = 1 + int(size @ 0.5 ** np.arange(1, len(size) + 1) * layout.hidden)
    shares = genes.reshape(-1, layout.bits) @ 0.5 ** np.arange(1, layout.bits + 1)
    weights = 2 * shares - 1 + 0.5**layout.bits
    lower, upper = np.split(weights, [layout.hidden * (layout.features + 1)])
    lower, upper = lower.reshape(layout.hidden, -1), upper.reshape(layout.outputs, -1)
    return hidden, np.append(lower[:hidden], upper[:, : hidden + 1])


@pytest.fixture
def scored(monkeypatch):
    """Every population that a fit scores, with its layout."""
    seen = []

    def watch(chromosomes, layout, *rest):
        seen.append((chromosomes.copy(), layout))
        return chromosome_errors(chromosomes, layout, *rest)

    monkeypatch.setattr(binary_ga_bp, "chromosome_errors", watch)
    return seen


@parametrize_with_checks([BinaryGABPClassifier(generations=5, epochs=100)])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@given(problems(), st.integers(1, MAX_BITS))
def test_decoding_and_errors_match_numpy(problem, bits):
    _, X, targets, most = problem
    layout = make_layout(X.shape[1], most, targets.shape[1], bits)
    chromosomes = np.random.default_rng(bits).random((4, layout.length)) < 0.5
    batch, nodes = make_batch(X, targets, np.float32), make_nodes(most, layout.outputs, np.float32)
    errors, _ = chromosome_errors(chromosomes, layout, batch, nodes)
    for chromosome, error in zip(chromosomes, errors, strict=True):
        hidden, weights = plain_decode(chromosome, layout)
        assert decode(chromosome, layout)[0] == hidden
        assert np.array_equal(decode(chromosome, layout)[1], weights)
        assert error == pytest.approx(plain_error(weights, X, targets, hidden), abs=1e-4)


@pytest.mark.parametrize("bits", [1, 8, MAX_BITS])
def test_the_extreme_weights_are_inside_the_bounds(bits):
    layout = make_layout(2, 3, 1, bits)
    low, high = (decode(np.full(layout.length, bit), layout)[1] for bit in (False, True))
    assert -1 < low.min() == -high.max() <= -0.5


@pytest.mark.parametrize("most", [1, 7, 8, 10])
def test_every_size_is_about_equally_likely(most):
    layout = make_layout(1, most, 1, 1)
    codes = np.arange(2**layout.size_bits)[:, None] >> np.arange(layout.length) & 1 == 1
    sizes, counts = np.unique([decode(code, layout)[0] for code in codes], return_counts=True)
    assert sizes.tolist() == list(range(1, most + 1))
    assert counts.max() / counts.min() < 1.07


@pytest.mark.parametrize("data", [WDBC, WINE])
@pytest.mark.parametrize("seed", range(3))
def test_the_reported_error_is_that_of_the_returned_network(data, seed):
    model = BinaryGABPClassifier(generations=30, epochs=0, random_state=seed).fit(*data)
    X, y = data
    targets = np.eye(y.max() + 1)[y, -model.n_outputs_ :]
    error = plain_error(model.weights_, (X - X.mean(0)) / X.std(0), targets, model.n_hidden_)
    assert model.ga_curve_[-1] == pytest.approx(error, abs=1e-5)
    assert model.loss_curve_ == pytest.approx([error], abs=1e-5)
    assert len(model.ga_curve_) == 31
    assert (np.diff(model.ga_curve_) <= 0).all()
    assert model.ga_curve_[-1] < model.ga_curve_[0] * 0.7


def test_the_ga_chooses_the_size_and_bp_finishes():
    models = [
        BinaryGABPClassifier(trainer="momentum", random_state=seed).fit(*WINE) for seed in range(5)
    ]
    assert len({model.n_hidden_ for model in models}) > 1
    for model in models:
        assert model.n_weights_ == len(model.weights_) == 17 * model.n_hidden_ + 3
        assert model.loss_curve_[-1] < model.ga_curve_[-1]
        assert model.score(*WINE) > 0.99


@pytest.mark.parametrize("bits", [4, 16])
def test_mutation_is_the_share_of_weights_that_change(scored, bits):
    BinaryGABPClassifier(bits=bits, generations=1, crossover=0, random_state=0).fit(*WINE)
    (parents, _), (children, _) = scored
    flips = (children[:, None] != parents).sum(axis=2).min(axis=1)
    assert flips.mean() / 173 == pytest.approx(0.02, rel=0.05)


def test_work_counts_each_chromosome_at_its_own_size(scored):
    model = BinaryGABPClassifier(generations=3, epochs=5, random_state=0).fit(*WINE)
    visits = sum(len(plain_decode(one, layout)[1]) for many, layout in scored for one in many)
    assert 0 <= model.work_ / 178 - (visits + 16 * model.n_weights_) < model.n_weights_


@pytest.mark.parametrize("bits", [0, MAX_BITS + 1, 2.5])
def test_bad_bits_are_named(bits):
    with pytest.raises(ValueError, match="bits"):
        BinaryGABPClassifier(bits=bits).fit(*WINE)
