"""Our statistics against scikit-learn, SciPy and statsmodels."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.comparison import (
    Difference,
    difference,
    exact_interval,
    holm,
    holm_intervals,
    interval,
    training_difference,
    variance,
)
from roughdx.evaluation.estimates import estimates, load_estimates, measure, save_estimates
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.metrics.auc import roc
from roughdx.evaluation.predictions import Predictions, round_probabilities

SEEDS = st.integers(0, 9999)
# One positive case in each of ten folds of 20.
RARE = (np.arange(200) % 20 == 0).astype(int)


def predictions(truth, scores, folds=2):
    count = len(truth)
    about = {"repeat": [1] * count, "fold": np.arange(count) * folds // count, "row": range(count)}
    calls = {"truth": truth, "predicted": scores.argmax(axis=1)}
    columns = {f"score_{label}": column for label, column in enumerate(scores.T)}
    return Predictions(pl.DataFrame(about | calls | columns))


def drawn(seed, classes, count=48):
    """Scores with ties, and a last class that is rare."""
    rng = np.random.default_rng(seed)
    truth = np.r_[np.arange(classes), rng.integers(0, classes - 1, count // 2 - classes)]
    scores = rng.integers(1, 4, (count, classes))
    return predictions(np.tile(truth, 2), scores / scores.sum(axis=1, keepdims=True))


def called(truth, calls, folds=2):
    return predictions(truth, np.eye(truth.max() + 1)[calls], folds)


def grouped(truth, groups):
    return Cases(np.empty((len(truth), 0)), truth, groups, np.arange(len(truth)), [], [], [])


def by_scikit_learn(made):
    y, call, classes = made.truth, made.predicted, made.scores.shape[1]
    how = {"average": "binary" if classes == 2 else "macro", "zero_division": np.nan}
    scored = [1] if classes == 2 else range(classes)
    return {
        "accuracy": metrics.accuracy_score(y, call),
        "sensitivity": metrics.recall_score(y, call, **how),
        "specificity": np.mean([metrics.recall_score(y != k, call != k) for k in scored]),
        "precision": metrics.precision_score(y, call, **how)
        if set(scored) <= set(call)
        else np.nan,
        "f1": metrics.f1_score(y, call, **how),
        "mcc": metrics.matthews_corrcoef(y, call) if len(set(call)) > 1 else np.nan,
        "brier": np.mean([metrics.brier_score_loss(y == k, made.scores[:, k]) for k in scored]),
        "auc": np.mean([metrics.roc_auc_score(y == k, made.scores[:, k]) for k in scored]),
    }


def wilson(hits, cases):
    return proportion_confint(hits, cases, method="wilson")


def told(gap):
    return gap.value, gap.low, gap.high, gap.p


@given(SEEDS, st.integers(2, 4))
def test_metrics_match_scikit_learn(seed, classes):
    made = drawn(seed, classes)
    assert measure(made.arrays) == pytest.approx(by_scikit_learn(made), nan_ok=True)


@pytest.mark.parametrize("calls", [RARE, 1 - RARE, 0 * RARE, 0 * RARE + 1])
def test_perfect_inverted_and_constant_calls_of_a_rare_class(calls):
    made = called(RARE, calls, folds=10)
    expected = by_scikit_learn(made)
    for name, estimate in estimates(made).items():
        assert estimate.value == pytest.approx(expected[name], nan_ok=True)
        if np.isnan(expected[name]):
            continue
        low, high = interval(estimate, -1 if name == "mcc" else 0)
        assert low <= estimate.value <= high
        assert low < high
        assert told(difference(estimate, estimate)) == (0, 0, 0, 1)


@given(SEEDS)
def test_the_auc_is_mann_and_whitneys_statistic(seed):
    made = drawn(seed, 2)
    sick, well = (made.scores[made.truth == label, 1] for label in (1, 0))
    wins = stats.mannwhitneyu(sick, well).statistic
    assert measure(made.arrays)["auc"] == pytest.approx(wins / (len(sick) * len(well)))


def test_estimates_pool_each_repeat_and_keep_each_fold():
    repeats = [drawn(seed, 3).frame.with_columns(repeat=seed) for seed in (1, 2)]
    made = Predictions(pl.concat(repeats).sample(fraction=1, shuffle=True, seed=0))
    pooled = [by_scikit_learn(part) for part in made.by("repeat")]
    folds = [by_scikit_learn(part) for part in made.by("repeat", "fold")]
    for name, estimate in estimates(made).items():
        assert estimate.value == pytest.approx(np.mean([one[name] for one in pooled]))
        assert estimate.folds == pytest.approx([one[name] for one in folds], nan_ok=True)
        assert estimate.fold_count == 2


@given(SEEDS)
def test_the_area_under_our_roc_curve_is_the_auc(seed):
    made, grid = drawn(seed, 3), np.linspace(0, 1, 20_001)
    assert np.trapezoid(roc(made.arrays, grid), grid) == pytest.approx(
        measure(made.arrays)["auc"], abs=1e-3
    )


@given(SEEDS, st.integers(2, 3))
def test_an_interval_holds_its_estimate_and_stays_on_its_scale(seed, classes):
    for name, estimate in estimates(drawn(seed, classes)).items():
        lowest = -1 if name == "mcc" else 0
        low, high = interval(estimate, lowest)
        assert lowest <= low <= estimate.value <= high <= 1
        assert low < high


def test_perfect_predictions_get_wilsons_interval_for_the_cases_there_are():
    accuracy = estimates(called(RARE, RARE, folds=10))["accuracy"]
    assert interval(accuracy) == pytest.approx(wilson(200, 200))


def test_saved_estimates_are_read_back_whole(tmp_path):
    estimated = estimates(called(RARE, 0 * RARE))
    save_estimates(tmp_path, {"model": estimated})
    for name, loaded in load_estimates(tmp_path)["model"].items():
        np.testing.assert_equal(vars(loaded), vars(estimated[name]))


@pytest.mark.parametrize("name", ["sensitivity", "precision", "f1"])
def test_a_perfect_score_on_a_rare_class_rests_on_its_few_cases(name):
    estimate = estimates(called(RARE, RARE, folds=10))[name]
    assert interval(estimate) == pytest.approx(wilson(10, 10))


@pytest.mark.parametrize("name", ["mcc", "auc"])
def test_a_score_of_both_classes_rests_on_the_harmonic_mean_of_their_sizes(name):
    assert estimates(called(RARE, RARE))[name].cases == pytest.approx(2 * stats.hmean([10, 190]))


@given(SEEDS, st.integers(2, 3))
def test_copies_of_a_patients_row_do_not_narrow_an_interval(seed, classes):
    once = drawn(seed, classes)
    thrice = predictions(once.truth.repeat(3), once.scores.repeat(3, axis=0))
    copied = estimates(thrice, grouped(thrice.truth, np.arange(len(once.truth)).repeat(3)))
    for name, estimate in estimates(once).items():
        assert copied[name].cases == pytest.approx(estimate.cases)
        assert interval(copied[name], -1) == pytest.approx(interval(estimate, -1))


def test_a_patient_with_many_rows_counts_by_kishs_formula():
    visits = np.array([9, 1, 1, 1] * 2)
    truth = np.array([0, 0, 1, 1] * 2).repeat(visits)
    estimated = estimates(called(truth, truth), grouped(truth, np.arange(8).repeat(visits)))
    assert estimated["accuracy"].cases == pytest.approx(visits.sum() ** 2 / (visits**2).sum())
    assert estimated["sensitivity"].cases == 4


def test_repeats_add_no_cases():
    once = drawn(0, 2)
    twice = Predictions(pl.concat([once.frame.with_columns(repeat=n) for n in (1, 2)]))
    for name in METRICS:
        assert estimates(twice)[name].cases == estimates(once)[name].cases


@given(SEEDS)
def test_a_gap_in_training_gets_students_test_with_a_wider_variance(seed):
    gaps = np.random.default_rng(seed).normal(0.01, 0.02, 50)
    ours = training_difference(gaps, 10)
    corrected = stats.t(49, scale=stats.tstd(gaps) * np.sqrt(1 / 10 + 1 / 9))
    assert ours.p == pytest.approx(2 * corrected.sf(abs(gaps.mean())))
    assert (ours.low, ours.high) == pytest.approx(gaps.mean() + np.array(corrected.interval(0.95)))


def test_with_no_skill_the_brier_score_is_as_uncertain_as_the_prevalence():
    made = predictions(RARE, np.tile([0.95, 0.05], (200, 1)), folds=10)
    twice = Predictions(pl.concat([made.frame.with_columns(repeat=n) for n in (1, 2)]))
    assert variance(estimates(twice)["brier"]) == pytest.approx(stats.sem((RARE - 0.05) ** 2) ** 2)


def test_a_perfect_model_clearly_beats_one_that_is_always_wrong():
    right, wrong = (estimates(called(RARE, calls))["accuracy"] for calls in (RARE, 1 - RARE))
    assert difference(right, wrong).p < 0.001
    assert difference(wrong, right).value == -1


def test_identical_predictions_do_not_differ():
    same = estimates(drawn(0, 2))["accuracy"]
    assert told(difference(same, same)) == (0, 0, 0, 1)


def test_one_case_more_in_each_of_two_folds_is_no_proof():
    rows = np.arange(100)
    better, worse = (
        estimates(called(rows % 2, (rows + (rows % 50 < errors)) % 2))["accuracy"]
        for errors in (4, 5)
    )
    assert difference(better, worse).p > stats.norm.sf(2 / np.sqrt(2)) * 2  # McNemar's test


@settings(max_examples=8)  # statsmodels collects garbage on every call.
@given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
def test_holm_matches_statsmodels(p_values):
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


@given(st.lists(st.floats(-5, 5), min_size=1, max_size=8))
def test_an_interval_at_holms_level_leaves_out_zero_just_when_the_verdict_is_clear(values):
    gaps = [Difference(value, 1, 30) for value in values]
    for gap, p, (low, high) in zip(
        gaps, holm([gap.p for gap in gaps]), holm_intervals(gaps), strict=True
    ):
        assert (low > 0 or high < 0) == (p < 0.05)
        assert low <= gap.low < gap.high <= high


@pytest.mark.parametrize("hits", [0, 1, 202, 205])
def test_the_exact_interval_matches_scipy(hits):
    assert exact_interval(hits, 205) == pytest.approx(stats.binomtest(hits, 205).proportion_ci())


def test_steady_scores_forget_the_last_bits_and_keep_the_order_of_sure_cases():
    small = np.array([1e-12, 1e-10, 0.3])
    scores = np.c_[small, 1 - small]
    assert (round_probabilities(scores) == round_probabilities(scores * (1 + 1e-15))).all()
    assert (np.diff(round_probabilities(scores)[:, 1]) < 0).all()
