"""The two networks that a reduct makes smaller."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_wine

from roughdx import BPClassifier
from roughdx.methods.networks.hidden_reduct import HiddenReductClassifier
from roughdx.methods.networks.union_core import UnionCoreClassifier
from roughdx.methods.rough.approximations import dependency
from roughdx.methods.rough.discretise import cut_points, discretise

WINE = load_wine(return_X_y=True)


def test_inputs_come_from_the_shortest_reducts_and_the_core_from_all():
    a, b, c = np.indices((2, 2, 2)).reshape(3, -1)
    # The reducts are (2, 3), (2, 4) and (0, 1, 2).
    X, y = np.c_[a, b, c, a ^ b, 1 - a ^ b], a ^ b ^ c
    model = UnionCoreClassifier(hidden=3, epochs=5).fit(X, y)
    assert (model.inputs_, model.core_) == ((2, 3, 4), (2,))
    assert model.n_weights_ == 3 * 4 + 4 + 1
    assert model.work_ == 16 * 17 * 8
    assert UnionCoreClassifier(epochs=0).fit(X[:, :4], y).core_ == (2,)


def test_the_direct_link_is_the_cores_and_other_columns_have_no_say():
    X, y = np.array([[7, 0, 0, 0], [7, 0, 0, 1], [7, 1, 1, 0]]), [0, 1, 1]
    model = UnionCoreClassifier(trainer="momentum", random_state=0).fit(X, y)
    model.weights_[:-1] = 0
    moved = [model.predict_proba(X + nudge) != model.predict_proba(X) for nudge in np.eye(4)]
    assert np.any(moved, axis=(1, 2)).tolist() == [False, False, False, True]


def test_wisconsins_one_reduct_is_all_core(wisconsin):
    model = UnionCoreClassifier(epochs=0).fit(np.nan_to_num(wisconsin[0], nan=1), wisconsin[1])
    assert model.inputs_ == model.core_ == (0, 1, 2, 3, 4, 5, 7)


def test_with_an_empty_reduct_the_union_network_is_plain_bp():
    X, y = np.tile(WINE[0][:30, :3], (2, 1)), np.arange(60) // 30
    model = UnionCoreClassifier(trainer="momentum", random_state=0).fit(X, y)
    plain = BPClassifier(trainer="momentum", random_state=0).fit(X, y)
    assert (model.inputs_, model.core_) == ((0, 1, 2), ())
    assert model.weights_ == pytest.approx(plain.weights_)
    assert model.loss_curve_ == pytest.approx(plain.loss_curve_)
    assert model.work_ == plain.work_
    assert HiddenReductClassifier(trainer="momentum", random_state=0).fit(X, y).n_hidden_ == 10


def test_too_many_columns_for_all_reducts_are_refused():
    with pytest.raises(ValueError, match="at most 20 attributes, not 30"):
        UnionCoreClassifier().fit(*load_breast_cancer(return_X_y=True))


def test_the_hidden_nodes_kept_are_a_reduct_of_plain_bps():
    X, y = WINE
    plain = BPClassifier(trainer="momentum", random_state=0).fit(X, y)
    model = HiddenReductClassifier(retrain=0, trainer="momentum", random_state=0).fit(X, y)
    assert np.array_equal(model.loss_curve_[:-1], plain.loss_curve_[:-1])
    lower, upper = plain.weights_[:140].reshape(10, 14), plain.weights_[140:].reshape(3, 11)
    kept = [node for node in range(10) if lower[node, 0] in model.weights_]
    assert len(kept) == model.n_hidden_ < 10

    activations = np.tanh(lower[:, 0] + (X - plain.mean_) / plain.scale_ @ lower[:, 1:].T)
    codes = discretise(activations, cut_points(activations, "equal_width", 4))
    whole = dependency(codes, y)
    assert dependency(codes, y, kept) == whole
    assert all(dependency(codes, y, set(kept) - {node}) < whole for node in kept)

    # Pruning leaves the mean of each output's weighted sum where it was.
    means, after = np.r_[1, activations.mean(axis=0)], model.weights_[14 * len(kept) :]
    found = after.reshape(3, -1) @ means[np.r_[0, np.add(kept, 1)]]
    assert found == pytest.approx(upper @ means, abs=1e-4)


def test_retraining_wins_back_error_and_is_counted():
    model = HiddenReductClassifier(trainer="momentum", random_state=0).fit(*WINE)
    assert len(model.loss_curve_) == 1101
    assert model.loss_curve_[-1] < model.loss_curve_[1000] / 2
    assert model.n_weights_ == 17 * model.n_hidden_ + 3
    assert model.work_ == 178 * (3001 * 173 + 140 + 301 * model.n_weights_)
