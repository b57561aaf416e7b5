"""Choices are made inside the training rows, and are the ones that a slow search makes."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from project import small
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from studies import accuracy, build_model, cross_validate, fit_splits, made_up, settings_of

from roughdx.analyses.comparison.training import differ_in_start
from roughdx.config.params import check_params
from roughdx.evaluation.fitting import fit_all
from roughdx.evaluation.splits import cross_validation, each_split, stratified_group_folds
from roughdx.evaluation.thresholds import by_likeliest_class
from roughdx.models.nested import Nested
from roughdx.models.pipeline import PreparedClassifier
from roughdx.models.preparation import Preparer
from roughdx.models.sections import Tuning
from roughdx.models.training import ThresholdTarget
from roughdx.models.weighting import FIRMNESS, blended, pooled

QUICK = {"hidden": 3}
TUNED = {"kind": "svm", "c": [0.1, 100], "width": [0.01, 1]}


def noise(seed, rows=60):
    rng = np.random.default_rng(seed)
    return made_up(rng.normal(size=(rows, 20)), rng.permutation(rows) % 2)


def repeated_patients(seed):
    one = noise(seed, 40)
    visits = np.repeat(np.arange(40), 4)
    jitter = np.random.default_rng(seed).normal(0, 0.01, (160, 20))
    return made_up(one.X[visits] + jitter, one.y[visits], visits)


@pytest.mark.parametrize("table", [noise, repeated_patients])
@pytest.mark.parametrize(("model", "own"), [("auto", QUICK), ("tuned", TUNED)])
def test_labels_drawn_at_random_score_chance(table, model, own):
    scores = [accuracy(model, table(seed), 3, 1, **own) for seed in range(5)]
    assert np.mean(scores) == pytest.approx(0.5, abs=0.09)


def test_auto_finds_an_interaction_in_a_table_that_is_long():
    """Four columns decide together, which no tree of three levels can show."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(7000, 4))
    y = (X > 0).sum(axis=1) % 2
    cases = made_up(X[:5001], y[:5001])
    settings = replace(settings_of("auto"), tuning=Tuning(folds=2))
    fitted = fit_all(build_model("auto", settings, cases, "all"), cases)
    assert (fitted.predict(X[5001:]) == y[5001:]).mean() > 0.9


def prepared(models):
    return {name: PreparedClassifier(Preparer(form="raw"), one) for name, one in models.items()}


def test_inner_folds_keep_a_patient_together():
    """With a patient on both sides, the model that learns rows by heart would win."""
    cases = repeated_patients(0)
    nested = Nested(prepared({"by heart": KNeighborsClassifier(1), "chance": DummyClassifier()}))
    assert nested.fit(cases.X, cases.y, np.arange(160)).weights_["by heart"] == 1
    assert fit_all(nested, cases).weights_["chance"] == 1


@pytest.mark.parametrize("seed", range(4))
def test_the_candidate_picked_is_the_best_by_scikit_learn(seed):
    cases = noise(seed)
    X, y = cases.X + cases.y[:, None] * 0.3 * seed, cases.y
    models = {str(c): LogisticRegression(C=c) for c in (0.01, 0.1, 1, 100)}
    folds = PredefinedSplit(stratified_group_folds(y, cases.groups, 5, 7))
    errors = {
        name: (
            (cross_val_predict(one, X, y, cv=folds, method="predict_proba")[:, 1] - y) ** 2
        ).sum()
        for name, one in models.items()
    }
    fitted = Nested(prepared(models), random_state=7).fit(X, y, cases.groups)
    assert list(fitted.fitted_) == [min(errors, key=errors.get)]


@given(st.integers(0, 9999), st.integers(2, 4))
def test_no_nearby_weights_blend_better(seed, classes):
    rng, start = np.random.default_rng(seed), np.array([0.6, 0.4, 0])
    scores, y = rng.dirichlet(np.ones(classes), (3, 30)), rng.integers(0, classes, 30)

    def loss(weights):
        product = (scores ** weights[:, None, None]).prod(axis=0)
        chances = product[np.arange(30), y] / product.sum(axis=1)
        return FIRMNESS / 2 * ((weights - start) ** 2).sum() - np.log(chances).sum()

    found = blended(scores, y, start)
    steps = 0.03 * np.vstack([np.eye(3), -np.eye(3)])
    assert all(loss(found) <= loss(found + step) for step in steps if (found + step).min() >= 0)


def test_few_cases_barely_move_a_blend_and_many_do():
    rng, start = np.random.default_rng(0), np.array([0.5, 0.5])
    risk = rng.uniform(0.05, 0.95, 5000)
    y, guess = (rng.random(5000) < risk) * 1, rng.permutation(risk)
    scores = np.array([np.c_[1 - risk, risk], np.c_[1 - guess, guess]])
    assert blended(scores[:, :20], y[:20], start) == pytest.approx(start, abs=0.2)
    assert blended(scores, y, start) == pytest.approx([1, 0], abs=0.08)


def test_a_threshold_changes_no_probability():
    cases = noise(0)
    splits = list(each_split(cross_validation(cases, 3, 1, seed=1), cases))
    plain, demanded = (
        fit_splits(
            partial(replace(settings_of("rs_bp"), demand=demand).build, cases), cases, splits
        )[0]
        for demand in (ThresholdTarget(), ThresholdTarget(sensitivity=0.9))
    )
    assert by_likeliest_class(demanded).frame.equals(plain.frame)
    assert (
        demanded.predicted == (demanded.scores[:, 1] >= demanded.frame["threshold"].to_numpy())
    ).all()
    assert (demanded.predicted != plain.predicted).any()
    assert demanded.frame["threshold"].n_unique() == 3


@pytest.mark.parametrize("y", [[0] * 20 + [1] * 2, [0] * 10 + [1] * 10 + [2] * 2])
def test_auto_takes_a_class_of_two(y):
    y = np.array(y)
    X = np.random.default_rng(0).normal(size=(22, 3)) + 9 * y[:, None]
    made, _ = cross_validate("auto", made_up(X, y), 2, 1, **QUICK)
    assert made.scores.sum(axis=1) == pytest.approx(1)
    assert (made.predicted == made.truth).mean() > 0.8


def test_shared_candidates_reach_every_model_that_uses_them():
    given = small("bp", "svm", "auto") | {"network": {"hidden": [2, 5]}}
    given["models"]["fixed"] = {
        "kind": "bp",
        "hidden": 3,
        "inputs": ["all", "reduct"],
        "bins": [3, 4],
    }
    params = check_params(given)
    labels = {name: list(model.candidates()) for name, model in params.known.items()}
    assert labels["bp"] == ["hidden = 2", "hidden = 5"]
    assert labels["svm"] == [""]
    assert {"BP, hidden = 5", "Binned Bayes", "Gradient boosting"} <= set(labels["auto"])
    assert labels["fixed"] == ["inputs = all", *(f"inputs = reduct, bins = {n}" for n in (3, 4))]


@pytest.mark.parametrize(
    ("own", "alike"), [({}, True), ({"hidden": 20}, False), ({"population": [8, 9]}, False)]
)
def test_only_equal_networks_show_what_the_ga_start_changes(own, alike):
    assert differ_in_start(settings_of("ga_bp", **own).model, settings_of("bp").model) == alike


def test_the_saved_blend_predicts_the_pooled_odds_of_its_members():
    cases = noise(1)
    fitted = fit_all(build_model("auto", settings_of("auto", **QUICK), cases, "all"), cases)
    weights = [fitted.weights_[name] for name in fitted.fitted_]
    parts = [one.predict_proba(cases.X) for one in fitted.fitted_.values()]
    assert len(parts) > 1
    assert fitted.predict_proba(cases.X) == pytest.approx(pooled(weights, parts), abs=1e-6)


def test_predict_calls_by_the_threshold():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 2))
    y = (rng.logistic(size=400) < X[:, 0] - 2) * 1
    model = build_model("logistic", settings_of("logistic"), made_up(X, y), "all")
    fitted = Nested({"logistic": model}, sensitivity=0.9).fit(X, y, np.arange(400))
    risk = fitted.predict_proba(X)[:, 1]
    assert (fitted.predict(X) == (risk >= fitted.threshold_)).all()
    assert fitted.predict(X)[y == 1].mean() > 0.85 > (risk[y == 1] > 0.5).mean()
