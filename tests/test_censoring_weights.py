"""Every kind of model learns the risk by the horizon from censored rows, or is refused."""

from dataclasses import replace

import numpy as np
import onnxruntime
import pytest
from scipy.special import softmax
from studies import made_up

from roughdx import BPClassifier
from roughdx.data.tables.timed import FollowUp
from roughdx.errors import RoughdxError
from roughdx.evaluation.fitting import fit_all, fit_split
from roughdx.evaluation.splits import Split, whole
from roughdx.methods.networks.calibrated.kernels import Wiring, loss_and_gradient
from roughdx.methods.networks.tiles import make_batch, make_nodes, tile
from roughdx.models.censoring import require_censoring_allowed
from roughdx.models.inner_reducts import inner_reducts
from roughdx.models.model import Model
from roughdx.models.saving import graph_of
from roughdx.models.sections import Reduct, Tuning
from roughdx.models.training import InnerSelection, Selection, ThresholdTarget, Training

KINDS = ["no_skill", "logistic", "bp", "boosting", "points", "naive_bayes", "binned_bayes", "svm"]
KINDS += ["random_forest", "auto", "rule_network", "rough_neuron", "hidden_reduct", "union_core"]
MODELS = [{"kind": kind} for kind in KINDS] + [
    {"kind": "logistic", "splines": "auto"},
    {"kind": "logistic", "c": [0.001, 1]},
    {"kind": "ga_bp", "generations": 3, "inputs": "reduct", "search": "greedy"},
    {"kind": "score", "column": "first"},
    {"kind": "custom", "estimator": "sklearn.linear_model.LogisticRegression"},
]


def cohort(rows, censoring=1.0, seed=0):
    """Cases with a horizon of 1, and their true risks. A rate of 1 censors about half by then."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 3))
    rate = 0.4 * np.exp(0.8 * X[:, 0])
    ends, leaves = rng.exponential(1 / rate), rng.exponential(size=rows) / max(censoring, 1e-12)
    follow_up = FollowUp(np.minimum(ends, leaves), (ends <= leaves).astype(int), 1.0)
    cases = made_up(X, follow_up.event.astype(int), np.arange(rows))
    named = replace(cases, features=["first", "second", "third"], follow_up=follow_up)
    return named, 1 - np.exp(-rate)


def training(settings, **target):
    return Training(0, Model.of("models.m", settings, {}), Tuning(), ThresholdTarget(**target))


def fitted(settings, cases, **target):
    return fit_all(training(settings, **target).build(cases, "all"), cases)


@pytest.mark.parametrize("settings", MODELS, ids=str)
def test_risks_are_unbiased_with_half_the_patients_censored(settings):
    (cases, _), (new, truth) = cohort(3000), cohort(3000, seed=1)
    known = cases.follow_up.known
    assert cases.y.mean() < truth.mean() - 0.08 < truth.mean() + 0.08 < cases.y[known].mean()
    risk = fitted(settings, cases).predict_proba(new.X)[:, 1]
    assert risk.mean() == pytest.approx(truth.mean(), abs=0.03)


@pytest.mark.parametrize("settings", MODELS, ids=str)
def test_with_nobody_censored_the_risks_are_those_of_a_yes_or_no_study(settings):
    cases, _ = cohort(120, censoring=0)
    timed, plain = fitted(settings, cases), fitted(settings, replace(cases, follow_up=None))
    assert np.array_equal(timed.predict_proba(cases.X), plain.predict_proba(cases.X))


@pytest.mark.parametrize("kind", ["logistic", "auto"])
def test_the_follow_up_of_tested_patients_has_no_say(kind):
    cases, _ = cohort(300)
    split = Split(1, 1, np.arange(200), np.arange(200, 300))
    time = np.r_[cases.follow_up.time[:200], cases.follow_up.time[200:] / 50]
    changed = replace(cases, follow_up=replace(cases.follow_up, time=time))
    first, second = (
        fit_split(training({"kind": kind}).build(table, "1"), table, split).predict_proba(cases.X)
        for table in (cases, replace(changed, y=changed.follow_up.event.astype(int)))
    )
    assert np.array_equal(first, second)


def test_a_threshold_reaches_its_sensitivity_among_all_who_have_the_event():
    # Those seen to have the event had it early, so their risks are higher than the others'.
    (cases, _), (new, truth) = cohort(20_000, censoring=2), cohort(20_000, seed=1)
    model = fitted({"kind": "logistic"}, cases, sensitivity=0.6)
    assert np.average(model.predict(new.X), weights=truth) == pytest.approx(0.6, abs=0.02)


def test_auto_blends_a_cox_model_and_saves_it():
    cases, _ = cohort(300)
    model = fitted({"kind": "auto"}, cases)
    assert model.weights_["Cox regression"] > 0.2
    graph = graph_of(model, training({"kind": "auto"}).model, cases)
    session = onnxruntime.InferenceSession(graph.SerializeToString())
    saved = session.run(None, {session.get_inputs()[0].name: cases.X})[0]
    assert saved == pytest.approx(model.predict_proba(cases.X), abs=1e-6)


def test_inner_reducts_are_of_the_rows_that_a_tuned_model_asks_for():
    cases, _ = cohort(200)
    selection = InnerSelection(Selection(0, Reduct(search="greedy")), Tuning().folds)
    split = whole(cases)
    marked = {key: [2] for key in inner_reducts(selection, cases, split)}
    settings = {"kind": "logistic", "c": [0.1, 1], "inputs": "reduct", "search": "greedy"}
    model = fit_split(training(settings).build(cases, split.name, known=marked), cases, split)
    assert model.picked_.preparer_.columns_.tolist() == [2]


@pytest.mark.parametrize("splines", ["none", {"second": [-1, 0, 1]}], ids=str)
def test_an_odds_ratios_error_is_its_spread_over_new_cohorts(splines):
    model, slopes, errors = training({"kind": "logistic", "c": 1e6, "splines": splines}), [], []
    for seed in range(100):
        cases, _ = cohort(600, censoring=1.5, seed=seed)
        fit = fit_all(model.build(cases, "all"), cases)
        term = model.model.kind.formula(fit, cases, False).terms[0]
        slopes.append(term.weights[0])
        errors.append(term.error)
    assert np.mean(errors) == pytest.approx(np.std(slopes), rel=0.15)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"kind": "ga_auc"}, "the kind ga_auc cannot"),
        ({"kind": "bp", "trainer": "momentum"}, "the trainer momentum cannot"),
        ({"kind": "auto", "epochs": 10}, "the trainer momentum cannot"),
        (
            {"kind": "custom", "estimator": "sklearn.neighbors.KNeighborsClassifier"},
            "KNeighborsClassifier cannot .* takes no `sample_weight`",
        ),
    ],
)
def test_a_model_that_cannot_allow_for_censoring_is_refused_by_name(settings, words):
    candidate, *_ = Model.of("models.m", settings, {}).candidates().values()
    require_censoring_allowed(candidate, cohort(50, censoring=0)[0], "here")
    with pytest.raises(RoughdxError, match=words):
        require_censoring_allowed(candidate, cohort(50)[0], "here")


@pytest.mark.parametrize("classes", [2, 3])
def test_the_networks_weighted_loss_is_the_plain_weighted_sum(classes):
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(70, 3)), rng.uniform(0.2, 3, 70)
    members, outputs = np.eye(classes)[rng.integers(classes, size=70)], 1 if classes == 2 else 3
    coefficients, gradient = rng.normal(size=4 * outputs), np.empty(4 * outputs)
    batch = make_batch(X, members[:, -outputs:])._replace(mask=tile(weights[:, None]))
    nodes = make_nodes(0, outputs)
    loss = loss_and_gradient(coefficients, batch, Wiring(0, 0, 0, 0, 3), nodes, gradient)
    design = np.c_[np.ones(70), X]
    odds = design @ coefficients.reshape(outputs, 4).T
    risks = softmax(np.pad(odds, [(0, 0), (classes - outputs, 0)]), axis=1)
    assert loss == pytest.approx(-weights @ (members * np.log(risks)).sum(axis=1), rel=1e-11)
    assert gradient == pytest.approx((weights * (risks - members).T[-outputs:] @ design).ravel())


@pytest.mark.parametrize("weights", [[1, 1, 1], [1, 1, 0, 1], [1, 1, np.nan, 1]])
def test_row_weights_must_be_positive_and_one_for_each_row(weights):
    with pytest.raises(ValueError, match="one positive number for each of the 4 rows"):
        BPClassifier().fit(np.eye(4), [0, 1, 0, 1], row_weights=weights)
