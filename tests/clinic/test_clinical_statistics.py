"""Thresholds, calibration, net benefit and intervals, against independent references."""

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import expit, logit
from sklearn import metrics
from studies import made_up

from roughdx.evaluation.calibration import intercept, slope
from roughdx.evaluation.influence import figures
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.thresholds import for_cost, for_sensitivity
from roughdx.evaluation.usefulness import net_benefit, predictive_values

SEEDS = st.integers(0, 9999)


def drawn(seed, count=200, shift=0.0):
    """Overconfident probabilities with ties. A low `shift` makes the disease rare."""
    rng = np.random.default_rng(seed)
    odds = np.r_[rng.normal(shift, 1.5, count - 4), -1, 1, -1, 1]
    ill = np.r_[rng.random(count - 4) < expit(odds[:-4]), True, True, False, False]
    return ill, expit(1.5 * odds + 0.3).round(2).clip(0.01, 0.99)


def predictions(ill, chance):
    calls = {"truth": ill.astype(int), "predicted": (chance > 0.5).astype(int)}
    return Predictions(pl.DataFrame(calls | {"score_0": 1 - chance, "score_1": chance}))


def intervals(made, patients):
    lines = made.frame.with_row_index("row", 1).with_columns(repeat=1)
    found = figures(Predictions(lines), made_up(made.scores, made.truth, patients), METRICS)
    return {name: (figure.low, figure.high) for name, figure in found.items()}


@given(SEEDS, st.sampled_from([0, -5]))
def test_calibration_matches_statsmodels(seed, shift):
    ill, chance = drawn(seed, shift=shift)
    odds, family = logit(chance), sm.families.Binomial()
    free = sm.GLM(ill, sm.add_constant(odds), family).fit(tol=1e-12)
    fixed = sm.GLM(ill, np.ones(len(ill)), family, offset=odds).fit(tol=1e-12)
    assert slope(ill, chance) == pytest.approx(free.params[1])
    assert intercept(ill, chance) == pytest.approx(fixed.params[0])


def test_perfect_and_constant_probabilities_have_no_slope():
    ill = np.arange(40) < 10
    assert np.isnan(slope(ill, ill * 1.0))
    assert np.isnan(slope(ill, np.full(40, 0.5)))
    assert intercept(ill, np.full(40, 0.5)) == pytest.approx(logit(0.25))


@pytest.mark.parametrize("case", ["common", "rare", "perfect"])
def test_net_benefit_matches_dcurves(case):
    dcurves = pytest.importorskip("dcurves")
    ill, chance = drawn(0, shift=-5 * (case == "rare"))
    chance = ill * 1.0 if case == "perfect" else chance
    frame = pytest.importorskip("pandas").DataFrame({"ill": ill * 1, "ours": chance})
    curves = dcurves.dca(frame, "ill", ["ours"], thresholds=[0.01, 0.1, 0.25, 0.5, 0.9])
    treated = {"ours": chance, "all": np.ones(len(ill)), "none": np.zeros(len(ill))}
    assert len(curves) == 15
    for row in curves.itertuples():
        assert net_benefit(ill, treated[row.model], row.threshold) == pytest.approx(row.net_benefit)


@given(SEEDS)
def test_predictive_values_at_the_sample_s_prevalence_are_its_precisions(seed):
    ill, chance = drawn(seed)
    precision, recall, *_ = metrics.precision_recall_fscore_support(ill, chance > 0.5)
    assert predictive_values(*recall[::-1], ill.mean()) == pytest.approx(tuple(precision[::-1]))


@given(SEEDS, st.sampled_from([0.2, 1, 3, 50]), st.sampled_from([None, 0.02, 0.9]))
def test_no_threshold_costs_less(seed, miss_cost, prevalence):
    ill, chance = drawn(seed, 40)
    share = prevalence or ill.mean()

    def cost(threshold):
        missed, alarms = (chance[ill] < threshold).mean(), (chance[~ill] >= threshold).mean()
        return miss_cost * share * missed + (1 - share) * alarms

    found = for_cost(ill, chance, miss_cost, prevalence)
    assert cost(found) == pytest.approx(min(map(cost, [*chance, 2])))


@pytest.mark.parametrize(("cases", "asked"), [(190, 0.99), (212, 0.99), (30, 0.9), (25, 0.95)])
def test_new_cases_reach_the_threshold_as_often_as_was_asked(cases, asked):
    samples = expit(np.random.default_rng(0).normal(2, 2, (2000, cases)))
    thresholds = [for_sensitivity(np.ones(cases, dtype=bool), one, asked) for one in samples]
    missed = stats.norm.cdf(logit(thresholds), 2, 2).mean()
    assert missed == pytest.approx(1 - asked, rel=0.12)


def test_with_too_few_positive_cases_the_threshold_is_their_lowest_score():
    assert for_sensitivity(np.array([True, False, True]), np.array([0.3, 0.1, 0.8]), 0.99) == 0.3


def test_external_intervals_match_scipy():
    ill, chance = drawn(1, shift=-2)
    found = intervals(predictions(ill, chance), np.arange(200))
    exact = stats.binomtest(int((chance[ill] > 0.5).sum()), int(ill.sum())).proportion_ci()
    assert found["sensitivity"] == pytest.approx(tuple(exact))

    def auc(high, low):
        return stats.mannwhitneyu(high, low).statistic / (len(high) * len(low))

    drawn_again = stats.bootstrap(
        (chance[ill], chance[~ill]), auc, n_resamples=1000, method="percentile", rng=0
    )
    assert found["auc"] == pytest.approx(tuple(drawn_again.confidence_interval), abs=0.015)


@pytest.mark.parametrize("boldness", [1, 0.55, 0.4])
def test_repeating_each_patient_does_not_narrow_an_interval(boldness):
    ill, chance = drawn(2, 80)
    chance = chance * boldness
    once = intervals(predictions(ill, chance), np.arange(80))
    visits = np.repeat(np.arange(80), 5)
    often = intervals(predictions(ill[visits], chance[visits]), visits)
    for name in ("accuracy", "sensitivity", "auc"):
        assert often[name] == pytest.approx(once[name], abs=0.02)


@pytest.mark.parametrize("visits", [1, 3])
def test_perfect_predictions_get_no_interval_of_no_width(visits):
    patients = np.repeat(np.arange(20), visits)
    found = intervals(predictions(patients < 2, (patients < 2) * 1.0), patients)
    assert found["sensitivity"] == pytest.approx((0.025**0.5, 1))
    assert found["auc"][0] < 0.8 < found["auc"][1] == 1


def test_an_external_brier_score_is_as_uncertain_as_the_prevalence():
    ill = np.arange(160) < 36
    low, high = intervals(predictions(ill, np.full(160, 0.1)), np.arange(160))["brier"]
    assert high - low == pytest.approx(2 * 1.96 * 0.8 * ill.std() / np.sqrt(160), rel=0.1)
