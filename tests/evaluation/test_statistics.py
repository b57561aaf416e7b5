"""Our statistics against scikit-learn, SciPy and statsmodels."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from roughdx.evaluation.comparison import difference, exact_interval, holm, interval, paired_test
from roughdx.evaluation.metrics import Estimate, estimates, measure, roc
from roughdx.evaluation.predictions import Predictions, steady

SEEDS = st.integers(0, 9999)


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


@given(SEEDS, st.integers(2, 4))
def test_metrics_match_scikit_learn(seed, classes):
    made = drawn(seed, classes)
    y, call = made.truth, made.predicted
    how = {"average": "binary" if classes == 2 else "macro", "zero_division": 0}
    scored = [1] if classes == 2 else range(classes)
    assert measure(made) == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(y, call),
            "sensitivity": metrics.recall_score(y, call, **how),
            "specificity": np.mean([metrics.recall_score(y != k, call != k) for k in scored]),
            "precision": metrics.precision_score(y, call, **how),
            "f1": metrics.f1_score(y, call, **how),
            "mcc": metrics.matthews_corrcoef(y, call),
            "auc": np.mean([metrics.roc_auc_score(y == k, made.scores[:, k]) for k in scored]),
        }
    )


@given(SEEDS)
def test_the_area_under_our_roc_curve_is_the_auc(seed):
    made, grid = drawn(seed, 3), np.linspace(0, 1, 20_001)
    assert np.trapezoid(roc(made, grid), grid) == pytest.approx(measure(made)["auc"], abs=1e-3)


@given(SEEDS, st.integers(2, 3))
def test_an_interval_holds_its_estimate_and_stays_on_its_scale(seed, classes):
    for name, estimate in estimates(drawn(seed, classes)).items():
        lowest = -1 if name == "mcc" else 0
        low, high = interval(estimate, lowest)
        assert lowest <= low <= estimate.value <= high <= 1
        assert low < high


def test_perfect_predictions_get_wilsons_interval_for_the_cases_there_are():
    low, high = interval(Estimate(1.0, np.ones(50), cases=200, test_to_train=1 / 9))
    alpha = 2 * stats.norm.sf(stats.t.ppf(0.975, 49))
    assert (low, high) == pytest.approx(proportion_confint(200, 200, alpha, "wilson"))


@given(SEEDS)
def test_the_paired_test_is_students_with_a_wider_variance(seed):
    gaps = np.random.default_rng(seed).normal(0.01, 0.02, 50)
    plain = stats.ttest_1samp(gaps, 0)
    assert paired_test(gaps.mean(), gaps, 0, 0).p == pytest.approx(plain.pvalue)
    corrected = 2 * stats.t.sf(abs(plain.statistic) / np.sqrt(1 + 50 / 9), 49)
    assert paired_test(gaps.mean(), gaps, 1 / 9, 0).p == pytest.approx(corrected)


def test_identical_predictions_do_not_differ():
    same = estimates(drawn(0, 2))["accuracy"]
    assert vars(difference(same, same)) == {"value": 0, "low": 0, "high": 0, "p": 1}


def test_one_case_more_in_each_of_two_folds_is_no_proof():
    better, worse = (Estimate(rate, np.full(2, rate), 100, 1) for rate in (0.92, 0.90))
    assert difference(better, worse).p > 0.2


@given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
def test_holm_matches_statsmodels(p_values):
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


@pytest.mark.parametrize("hits", [0, 1, 202, 205])
def test_the_exact_interval_matches_scipy(hits):
    assert exact_interval(hits, 205) == pytest.approx(stats.binomtest(hits, 205).proportion_ci())


def test_steady_scores_forget_the_last_bits_and_keep_the_order_of_sure_cases():
    small = np.array([1e-12, 1e-10, 0.3])
    scores = np.c_[small, 1 - small]
    assert (steady(scores) == steady(scores * (1 + 1e-15))).all()
    assert (np.diff(steady(scores)[:, 1]) < 0).all()
