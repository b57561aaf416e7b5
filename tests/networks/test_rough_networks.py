"""What all four rough-set networks promise."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from roughdx.methods.networks.hidden_reduct import HiddenReductClassifier
from roughdx.methods.networks.rough_neuron import LINKS, RoughNeuronClassifier
from roughdx.methods.networks.rule_network import PRUNINGS, RuleNetworkClassifier
from roughdx.methods.networks.union_core import UnionCoreClassifier

KINDS = [UnionCoreClassifier, RuleNetworkClassifier, RoughNeuronClassifier, HiddenReductClassifier]
MODELS = [
    UnionCoreClassifier(random_state=0),
    HiddenReductClassifier(random_state=0),
    *(RuleNetworkClassifier(pruning, random_state=0) for pruning in PRUNINGS),
    *(RoughNeuronClassifier(links=links, random_state=0) for links in LINKS),
]
each_kind = pytest.mark.parametrize("network", KINDS)
each_model = pytest.mark.parametrize("model", MODELS, ids=repr)
WINE = load_wine(return_X_y=True)
MEANS = load_breast_cancer().data[:, :10], load_breast_cancer().target


@parametrize_with_checks([network(epochs=100) for network in KINDS])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@each_model
def test_held_out_accuracy(model, wisconsin):
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    filling = make_pipeline(SimpleImputer(strategy="median"), model)
    for data, least in (wisconsin, 0.95), (WINE, 0.9), (MEANS, 0.9):
        assert cross_val_score(filling, *data, cv=folds).mean() > least


@each_model
def test_the_loss_curve_ends_at_the_fitted_error_and_its_length_ignores_the_data(model):
    model = clone(model).set_params(epochs=50)
    length = len(model.fit(*WINE).loss_curve_)
    X, y = MEANS
    curve = model.fit(X, y).loss_curve_
    assert len(curve) == length > 50
    assert curve[-1] == pytest.approx(np.mean((model.predict_proba(X)[:, 1] - y) ** 2))
    assert model.n_weights_ == len(model.weights_)
    assert model.work_ >= 151 * model.n_weights_ * len(X)


@each_model
def test_a_table_that_tells_nothing_gives_the_commoner_class(model):
    fitted = clone(model).fit(np.ones((40, 2)), np.arange(40) % 4 == 0)
    assert fitted.predict_proba([[1, 1], [9, -9]])[:, 1] == pytest.approx([0.25] * 2, abs=0.05)


@each_kind
@pytest.mark.parametrize("unit", [2.0**-600, 2.0**600])
def test_units_do_not_matter(network, unit):
    X, y = WINE
    model = network(epochs=50, random_state=0)
    expected = model.fit(X, y).predict_proba(X)
    assert model.fit(X * unit, y).predict_proba(X * unit) == pytest.approx(expected)


@each_kind
def test_a_row_gets_the_same_bits_alone_as_in_company(network):
    model = network(epochs=20, random_state=0).fit(*WINE)
    alone = np.vstack([model.predict_proba([row]) for row in WINE[0]])
    assert np.array_equal(np.tile(alone, (30, 1)), model.predict_proba(np.tile(WINE[0], (30, 1))))


@each_kind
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
    script = (
        "import pickle, sys\n"
        "models, X, y = pickle.load(sys.stdin.buffer)\n"
        "pickle.dump([m.fit(X, y).predict_proba(X) for m in models], sys.stdout.buffer)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        input=pickle.dumps((MODELS, *MEANS)),
        env=os.environ | {"NUMBA_CPU_NAME": "generic"},
        stdout=subprocess.PIPE,
        check=True,
    )
    for model, generic in zip(MODELS, pickle.loads(done.stdout), strict=True):
        assert clone(model).fit(*MEANS).predict_proba(MEANS[0]).tobytes() == generic.tobytes()


@each_kind
def test_divergence_names_the_learning_rate(network):
    with pytest.raises(ValueError, match="diverged with learning_rate=1000000"):
        network(learning_rate=1e6, random_state=0).fit(*WINE)


@pytest.mark.parametrize(
    ("network", "name", "value"),
    [
        (UnionCoreClassifier, "hidden", 0),
        (UnionCoreClassifier, "discretisation", "even"),
        (RuleNetworkClassifier, "bins", 1),
        (RuleNetworkClassifier, "pruning", "all"),
        (RoughNeuronClassifier, "links", "some"),
        (HiddenReductClassifier, "bins", 1),
        (HiddenReductClassifier, "retrain", -1),
        *(
            (RoughNeuronClassifier, "ranges", ranges)
            for ranges in [3, (0, 1), [(0, 0)], [(0, 13)], [(-1, 0)], [(1, 4), (2, 4)], [(1.0, 4)]]
        ),
    ],
)
def test_a_bad_parameter_is_named(network, name, value):
    with pytest.raises(ValueError, match=name):
        network(**{name: value}).fit(*WINE)
