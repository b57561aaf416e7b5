import numpy as np
import pytest

from roughdx.methods.networks.rough_neuron import LINKS, RoughNeuronClassifier


def widths(seed):
    """Columns are high, noise and low. The class is whether the range is wide."""
    centre, noise, width = np.random.default_rng(seed).random((3, 200))
    return np.c_[centre + width, noise, centre - width], width > 0.5


@pytest.fixture(scope="module")
def model():
    return RoughNeuronClassifier(ranges=[(2, 0)], trainer="momentum", random_state=0).fit(
        *widths(0)
    )


@pytest.mark.parametrize(("links", "reads"), list(zip(LINKS, [4, 2, 2], strict=True)))
def test_every_wiring_learns_from_the_width_of_a_range(links, reads):
    model = RoughNeuronClassifier(
        links=links, ranges=[(2, 0)], trainer="momentum", random_state=0
    ).fit(*widths(0))
    assert model.score(*widths(1)) > 0.9
    assert model.n_weights_ == 20 * (reads + 1) + 21


@pytest.mark.parametrize(("links", "column"), [("excitatory", 0), ("inhibitory", 2)])
def test_the_upper_half_reads_one_end(links, column):
    X, y = widths(0)
    model = RoughNeuronClassifier(1, links, [(2, 0)], epochs=0).fit(X, y)
    model.weights_[:] = [0, 0, 1, 0, 0, 0, 0, 1, 1]
    nudges = np.diag([0.1, 0.1, -0.1])
    moved = [(model.predict_proba(X + nudge) != model.predict_proba(X)).any() for nudge in nudges]
    assert np.flatnonzero(moved).tolist() == [column]


def test_a_missing_end_is_that_end_of_the_training_range(model):
    X, _ = widths(0)
    most, least, nan = X[:, 0].max(), X[:, 2].min(), np.nan
    missing = [[nan, 0.5, nan], [nan, 0.5, 0], [0, 0.5, nan], [nan, 0.5, 9], [-9, 0.5, nan]]
    filled = [[most, 0.5, least], [most, 0.5, 0], [0, 0.5, least], [9, 0.5, 9], [-9, 0.5, -9]]
    assert np.array_equal(model.predict_proba(missing), model.predict_proba(filled))


def test_a_point_is_a_range_of_no_width_and_a_missing_one_the_whole_range():
    X, y = widths(0)
    X[::7, 0] = np.nan
    low, high = (np.where(np.isnan(X), end(X, axis=0), X) for end in (np.nanmin, np.nanmax))
    points = RoughNeuronClassifier(epochs=20, random_state=0).fit(X, y)
    pairs = RoughNeuronClassifier(ranges=[(0, 3), (1, 4), (2, 5)], epochs=20, random_state=0)
    pairs.fit(np.c_[X, X], y)
    assert np.array_equal(points.predict_proba(X), pairs.predict_proba(np.c_[low, high]))


def test_a_column_never_seen_in_training_has_no_say():
    X, y = widths(0)
    blank = np.c_[X, np.full(len(X), np.nan)]
    model = RoughNeuronClassifier(epochs=20, random_state=0).fit(blank, y)
    assert np.array_equal(model.predict_proba(np.c_[X, X[:, 0]]), model.predict_proba(blank))


def test_a_range_that_runs_backwards_is_refused(model):
    with pytest.raises(ValueError, match=r"row 1, the low end 2.0 \(column 2\) is above"):
        model.predict([[1, 0, 0], [1, 0, 2]])
