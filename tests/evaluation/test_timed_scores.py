"""Scores of an outcome with follow-up, against slow versions and against a yes/no study."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from project import DEFAULTS
from sklearn import metrics as sklearn
from statsmodels.duration.survfunc import CumIncidenceRight, SurvfuncRight
from studies import cross_validate, made_up

from benchmarks.censoring import SCENARIOS, Scenario, measure, true_values
from roughdx.analyses.comparison.censoring import censoring_table
from roughdx.analyses.comparison.exports import named_predictions
from roughdx.analyses.comparison.scores import score_model
from roughdx.analyses.explain.forward_selection import fewer_tables
from roughdx.analyses.holdout.facts import holdout_tables
from roughdx.analyses.reference import gain_table
from roughdx.analyses.subgroups import subgroup_table
from roughdx.config.params import check_params
from roughdx.data.tables.subgroups import Subgroups
from roughdx.data.tables.timed import FollowUp
from roughdx.errors import RoughdxError
from roughdx.evaluation.estimates import single_set_estimates
from roughdx.evaluation.fitting import prediction_lines
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.metrics.auc import auc, precision_at, roc, specificity_at
from roughdx.evaluation.metrics.metric import PredictionArrays
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.permutation_importance import PermutationImportance
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.splits import Split, cross_validation, each_split, holdouts, require_cases
from roughdx.evaluation.thresholds import for_cost, for_sensitivity
from roughdx.methods.survival.incidence import aalen_johansen, kaplan_meier

HORIZON = 6


def with_follow_up(X, time, status, groups=None, site=None):
    follow_up = FollowUp(np.asarray(time, float), np.asarray(status), HORIZON, site)
    return replace(made_up(X, follow_up.event.astype(int), groups), follow_up=follow_up)


def cohort(rows=120, seed=0, censoring=9):
    """Whole-number times, so that events, competing events and censorings are tied."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 3))
    scales = [np.full(rows, censoring), 8 * np.exp(-X[:, 0]), np.full(rows, 20)]
    times = rng.exponential(scales)
    return with_follow_up(X, np.ceil(times.min(axis=0)), times.argmin(axis=0))


def risk_of(X):
    return (1 / (1 + np.exp(0.3 - X[:, 0]))).round(1)


def predicted(cases, risk=None):
    risk = risk_of(cases.X) if risk is None else risk
    everyone = Split(1, 1, np.arange(0), np.arange(len(risk)))
    return Predictions(prediction_lines(cases, everyone, np.c_[1 - risk, risk], None))


def handed_on(follow_up):
    """Each censored patient hands their weight to those who were followed for longer."""
    time, status = follow_up.time, follow_up.status
    weights = np.ones(len(time))
    for row in np.argsort(time):
        if status[row] == 0 and time[row] < HORIZON:
            later = time > time[row]
            weights[later] += weights[row] / later.sum()
            weights[row] = 0
    return weights


@pytest.mark.parametrize("seed", range(5))
def test_weights_and_curves_match_slow_and_independent_versions(seed):
    cases = cohort(seed=seed)
    outcome, time, status = outcome_of(cases), cases.follow_up.time, cases.follow_up.status
    assert not outcome.censoring.is_dependent
    assert outcome.weights == pytest.approx(handed_on(cases.follow_up))
    assert (outcome.known == cases.follow_up.known).all()
    incidence, free = CumIncidenceRight(time, status), SurvfuncRight(time, status > 0)
    assert aalen_johansen(time, status).at(incidence.times) == pytest.approx(incidence.cinc[0])
    assert kaplan_meier(time, status > 0).at(free.surv_times) == pytest.approx(free.surv_prob)
    assert outcome.shares[1] == pytest.approx(aalen_johansen(time, status).at(HORIZON))


@pytest.mark.parametrize("seed", range(3))
def test_scores_match_sums_over_patients_and_pairs(seed):
    cases = cohort(seed=seed)
    weights, risk, event = handed_on(cases.follow_up), risk_of(cases.X), cases.y == 1
    pairs = np.outer(weights[event], weights[~event])
    wins = (np.sign(risk[event][:, None] - risk[~event]) + 1) / 2
    arrays = predicted(cases).arrays
    assert METRICS["auc"].measure(arrays) == pytest.approx((pairs * wins).sum() / pairs.sum())
    assert METRICS["brier"].measure(arrays) == pytest.approx(np.mean(weights * (event - risk) ** 2))
    for metric in METRICS.values():
        assert metric.measure(arrays) == pytest.approx(metric.check(sklearn, arrays)), metric.name


@pytest.mark.parametrize("name", METRICS)
def test_an_influence_is_the_slope_of_the_score_by_the_log_of_the_weight(name):
    arrays, metric, step = predicted(cohort(60)).arrays, METRICS[name], 1e-7
    moved = [
        metric.measure(PredictionArrays(arrays.truth, arrays.predicted, arrays.scores, weights))
        for weights in arrays.weights * (1 + step * np.eye(60))
    ]
    slopes = (np.array(moved) - metric.measure(arrays)) / step
    assert metric.influence(arrays) == pytest.approx(slopes, abs=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_a_whole_weight_acts_as_that_many_copies(seed):
    rng = np.random.default_rng(seed)
    copies, risk = rng.integers(0, 4, 80), rng.random(80).round(2)
    truth = (rng.random(80) < risk).astype(int)
    plain = PredictionArrays(truth, (risk > 0.5).astype(int), np.c_[1 - risk, risk])
    weighted = PredictionArrays(truth, plain.predicted, plain.scores, copies.astype(float))
    copied, grid = plain[np.repeat(np.arange(80), copies)], np.linspace(0.05, 1, 20)
    for curve in (roc, precision_at):
        assert curve(weighted, grid) == pytest.approx(curve(copied, grid))
    for function, given in ((auc, ()), (specificity_at, (0.8,)), (for_cost, (3, 0.1))):
        expected = function(copied.truth == 1, copied.scores[:, 1], *given)
        assert function(truth == 1, risk, *given, weights=copies) == pytest.approx(expected)


def test_a_weighted_threshold_finds_the_wanted_share_of_the_weight():
    score = np.linspace(0.01, 1, 2000)
    weights = np.where(score < 0.5, 3.0, 1.0)
    threshold = for_sensitivity(np.ones(2000, dtype=bool), score, 0.8, weights)
    assert np.average(score >= threshold, weights=weights) == pytest.approx(0.8, abs=0.002)


def all_facts(cases):
    predictions, notes = cross_validate("logistic", cases, folds=3, repeats=2)
    models = {
        "m": predictions,
        "other": cross_validate("logistic", cases.keeping([1]), folds=3, repeats=2)[0],
    }
    splits = each_split(cross_validation(cases, 3, 1, seed=1), cases)
    halves = Subgroups("half", ["low", "high"], (cases.X[:, 1] > 0).astype(int))
    tables = [
        *score_model("s", "m", cases, predictions, notes)[0],
        *fewer_tables("s", cases, splits, "brier")[0],
        *holdout_tables("s", outcome_of(cases), models),
        gain_table("s", cases, models, "other", "brier", miss_cost=3),
        subgroup_table("s", [halves], cases, {"m": predictions}),
    ]
    return {row["id"]: row["cells"] for table in tables for row in table.rows}


def test_with_nobody_censored_every_score_is_that_of_a_yes_or_no_study():
    timed = cohort(200, censoring=1e9)
    plain = replace(timed, follow_up=None)
    ours, theirs = all_facts(timed), all_facts(plain)
    assert ours.keys() == theirs.keys()
    for id, cells in theirs.items():
        assert ours[id] == pytest.approx(cells, abs=1e-9), id
    assert holdouts(timed, 0.3, 2, False, True, 1).equals(holdouts(plain, 0.3, 2, False, True, 1))


def test_no_score_reads_the_class_of_a_censored_patient():
    cases = cohort(300)
    guessed = replace(cases, y=np.where(cases.follow_up.known, cases.y, 1))
    ours, theirs = all_facts(cases), all_facts(guessed)
    # The labels seed the blocks in which influence is published.
    for id in (id for id in ours if ".block." not in id):
        assert ours[id] == theirs[id], id


def test_forward_selection_starts_from_the_risk_by_the_horizon():
    cases = cohort(600, censoring=5)
    risk, empty_model = outcome_of(cases).shares[1], all_facts(cases)["s.data.fewer.0"]
    assert empty_model["brier"] == pytest.approx(risk * (1 - risk), abs=0.001)


def test_importance_is_the_loss_in_the_weighted_score():
    class Fixed:
        classes_ = np.arange(2)

        def predict_proba(self, X):
            return np.c_[1 - risk_of(X), risk_of(X)]

    cases = cohort(300, censoring=5)
    cases.X[:100, 0] = 0.3  # Every donor has a risk of one half.
    split = Split(1, 1, np.arange(100), np.arange(100, 300))
    losses = PermutationImportance.of(cases, 0).losses(Fixed(), np.array([0]), cases, split)
    errors, weights = (cases.y - risk_of(cases.X)) ** 2, outcome_of(cases).weights
    expected = 0.25 - np.average(errors[100:], weights=weights[100:])
    assert losses["brier"] == pytest.approx([expected], abs=1e-6)


def test_a_subgroup_is_scored_as_if_it_were_the_whole_table():
    cases = cohort(400)
    inside = cases.X[:, 1] > 0
    halves = Subgroups("half", ["low", "high"], inside.astype(int))
    cells = subgroup_table("s", [halves], cases, {"m": predicted(cases)}).rows[1]["cells"]
    errors = (cases.y - risk_of(cases.X))[inside] ** 2
    assert cells["brier"] == pytest.approx(np.mean(handed_on(cases.follow_up[inside]) * errors))


def test_a_group_in_which_nobody_reaches_the_horizon_is_not_scored():
    cases = cohort(400)
    is_short = (cases.follow_up.time < HORIZON) & (np.arange(400) < 200)
    assert Subgroups("site", ["old", "new"], is_short.astype(int)).scored(cases) == [0]


def test_the_censored_are_spread_over_the_folds_and_count_for_no_class():
    cases = cohort(200)
    fold = cross_validation(cases, 5, 1, seed=0)["fold"].to_numpy()
    for stratum in range(3):
        assert np.ptp(np.bincount(fold[outcome_of(cases).strata == stratum])[1:]) <= 1
    few = with_follow_up(np.zeros((40, 1)), [1] * 20 + [2] * 17 + [9] * 3, [1] * 20 + [0] * 20)
    with pytest.raises(RoughdxError, match="has 3 independent"):
        require_cases(few, 5)


@pytest.mark.parametrize("seed", range(20))
def test_every_fold_tests_both_classes_when_patients_have_several_rows(seed):
    time = [2, 1, 2, 9, 2, 1, 2, 9, 1, 1, 1, 9, 1, 9, 1, 1, 9, 9]
    status = [0, 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 1, 0, 1, 1, 0, 0]
    cases = with_follow_up(np.zeros((18, 1)), time, status, np.arange(18) // 2)
    for split in each_split(cross_validation(cases, 5, 1, seed), cases):
        assert {0, 1} <= set(outcome_of(cases).strata[split.test])
        assert not set(cases.groups[split.test]) & set(cases.groups[split.train])


def test_uneven_weights_are_worth_fewer_cases():
    cases = cohort(300, censoring=4)
    weights = handed_on(cases.follow_up)[cases.y == 1]
    worth = single_set_estimates(predicted(cases), cases)["sensitivity"].cases
    assert worth == pytest.approx(weights.sum() ** 2 / (weights**2).sum())


def test_the_published_truth_is_blank_where_it_is_unknown():
    cases = cohort()
    published = named_predictions(cases.classes, {"m": predicted(cases)})
    assert published["truth"].is_null().to_list() == (~cases.follow_up.known).tolist()
    assert not {"weight", "time", "status"} & set(published.columns)
    assert published.schema["truth"] == pl.String


@pytest.mark.parametrize("name", list(SCENARIOS)[:8])
def test_censoring_at_random_is_rarely_called_dependent(name):
    called = [outcome_of(SCENARIOS[name].draw(seed)).censoring.is_dependent for seed in range(100)]
    assert sum(called) <= 4


@pytest.mark.parametrize("name", list(SCENARIOS)[9:])
def test_the_risk_stays_unbiased_where_censoring_is_dependent(name):
    truth = true_values()
    runs = pl.DataFrame([measure(SCENARIOS[name].draw(seed), truth) for seed in range(60)]).mean()
    assert runs["called dependent"].item() == 1
    assert abs(runs["risk's bias"].item()) < 0.02


@pytest.mark.parametrize("is_tied", [False, True])
def test_modelled_weights_stand_for_everyone_and_survive_a_wild_value(is_tied):
    cases = Scenario(tilt=1, is_tied=is_tied).draw(0)
    cases.X[0, 1] = 1e12
    outcome = outcome_of(cases)
    assert outcome.censoring.attributes == (0,)
    assert outcome.weights.sum() == pytest.approx(400)
    assert (outcome.known == cases.follow_up.known).all()


def test_weights_in_training_rows_read_no_other_row():
    cases, other = Scenario(tilt=1).draw(0), Scenario(tilt=-1).draw(1)
    for part in ("time", "status"):
        getattr(other.follow_up, part)[:300] = getattr(cases.follow_up, part)[:300]
    other.X[:300] = cases.X[:300]
    ours, theirs = (outcome_of(table, np.arange(300)) for table in (cases, other))
    assert ours.censoring.is_dependent
    assert (ours.weights == theirs.weights).all()


@pytest.mark.parametrize(
    ("scenario", "expected"),
    [
        (Scenario(), ("no clear dependence", None, None)),
        (Scenario(rate=0.01), ("too few censored to test", None, None)),
        (Scenario(tilt=1), ("depends", "x0", None)),
        (Scenario(has_short_site=True), ("depends", None, "yes")),
    ],
)
def test_the_verdict_names_what_censoring_depends_on(scenario, expected):
    cells = censoring_table("s", scenario.draw(0)).rows[0]["cells"]
    assert tuple(map(cells.get, ("verdict", "attribute", "site"))) == expected


@pytest.mark.parametrize("key", ["claims", "learning_curve", "networks", "ranking", "trainers"])
def test_an_analysis_that_cannot_allow_for_censoring_is_refused_by_name(key):
    asked = next(study[key] for study in DEFAULTS["studies"].values() if key in study)
    data = {"path": "a.csv", "label": "status", "positive": "1", "time": "years", "horizon": 5}
    with pytest.raises(RoughdxError, match=rf"studies\.s\.{key}: .*cannot allow for censoring"):
        check_params(DEFAULTS | {"studies": {"s": {"data": data, key: asked}}})
