"""The models learn what is there, and nothing that is not."""

from dataclasses import replace

import numpy as np
import pytest
from project import DEFAULTS
from sklearn.utils.estimator_checks import parametrize_with_checks
from studies import accuracy, cross_validate, made_up, shipped

from roughdx.evaluation.estimates import estimates
from roughdx.methods.binned_bayes import BinnedBayes
from roughdx.methods.mixed_bayes import MixedBayes
from roughdx.methods.svm import CalibratedSvm


@pytest.mark.parametrize(
    ("study", "model", "least"),
    [
        *(("wisconsin", model, 0.96) for model in ("bp", "rs_bp", "ga_bp", "svm")),
        ("wisconsin", "rs_ga_bp", 0.963),
        *(("wisconsin", model, 0.95) for model in ("union_core", "rule_network")),
        *(("wisconsin", model, 0.95) for model in ("rough_neuron", "hidden_reduct")),
        ("wdbc", "ga_auc", 0.95),
        *(("thyroid", model, 0.94) for model in ("ga_bp", "binary_ga_bp")),
    ],
)
@pytest.mark.slow
def test_accuracy_on_the_shipped_studies(study, model, least):
    assert accuracy(model, shipped(study)) >= least


def test_shuffled_labels_score_chance():
    cases = shipped("wisconsin")
    shuffled = replace(cases, y=np.random.default_rng(0).permutation(cases.y))
    scores = estimates(cross_validate("rs_ga_bp", shuffled, repeats=1)[0])
    assert scores["auc"].value == pytest.approx(0.5, abs=0.07)
    assert scores["accuracy"].value < 458 / 699 + 0.02


def test_selection_among_noise_scores_chance():
    rng = np.random.default_rng(0)
    noise = [made_up(rng.normal(size=(60, 500)), rng.permutation(60) % 2) for _ in range(5)]
    scores = [accuracy("rs_bp", cases, 5, 1, search="greedy", epochs=100) for cases in noise]
    assert np.mean(scores) == pytest.approx(0.5, abs=0.09)


@pytest.mark.parametrize("model", DEFAULTS["models"])
def test_a_prediction_owes_nothing_to_other_test_rows(model):
    """Imputation, scaling, bins and reducts would all move if they saw the wild row."""
    rng = np.random.default_rng(1)
    y = np.arange(60) % 2
    X = rng.normal(size=(60, 4)) + y[:, None]
    X[::7, 1] = np.nan
    wild = X.copy()
    wild[0] = 1e3
    calm, upset = (cross_validate(model, made_up(x, y), 2, 1)[0].frame for x in (X, wild))
    fold = calm.filter(row=1)["fold"].item()
    assert calm.filter(fold=fold)[1:].equals(upset.filter(fold=fold)[1:])
    assert not calm.equals(upset)


def test_naive_bayes_takes_a_feature_that_is_constant_within_a_class():
    y = np.arange(40) % 2
    X = np.c_[y * np.arange(40.0), np.ones(40)]
    assert accuracy("naive_bayes", made_up(X, y), 4, 1) == 1


@parametrize_with_checks([CalibratedSvm(random_state=0), BinnedBayes(), MixedBayes()])
def test_baselines_keep_the_estimator_contract(estimator, check):
    check(estimator)
