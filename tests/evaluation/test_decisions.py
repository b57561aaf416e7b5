"""The statistics behind the choice of a model, against SciPy, statsmodels and the jackknife."""

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import expit, logit
from sklearn import metrics
from statsmodels.stats.meta_analysis import combine_effects
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint
from studies import made_up

from benchmarks.interval_coverage import simulate
from benchmarks.interval_scenarios import SCENARIOS
from roughdx.analyses.comparison.choice import (
    against_no_skill,
    recommended,
    shortlist,
    skills,
    useful,
)
from roughdx.evaluation.best import (
    adjusted_interval,
    could_be_best,
    critical_value,
    gap_to_best,
    ordered_gaps,
)
from roughdx.evaluation.estimates import Estimate
from roughdx.evaluation.influence import figures
from roughdx.evaluation.meta_analysis import pooled
from roughdx.evaluation.metrics.auc import auc_influence, precision_at
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.usefulness import ratio
from roughdx.models.model import Model


def risks(seed, count=300):
    rng = np.random.default_rng(seed)
    chance = expit(rng.normal(-1, 1.5, count)).round(2).clip(0.01, 0.99)
    return rng.random(count) < expit(0.7 * logit(chance) + 0.3), chance


def lines(ill, chance, repeat=1):
    cells = {"repeat": repeat, "fold": 1, "row": np.arange(len(ill)) + 1, "truth": ill * 1}
    scores = {"predicted": (chance > 0.5) * 1, "score_0": 1 - chance, "score_1": chance}
    return pl.DataFrame(cells | scores)


@pytest.mark.parametrize(("rivals", "degrees_of_freedom"), [(1, 9), (3, 49), (9, 49)])
def test_the_critical_value_is_dunnetts(rivals, degrees_of_freedom):
    gaps = stats.multivariate_t(shape=(1 + np.eye(rivals)) / 2, df=degrees_of_freedom, seed=0)
    held = gaps.rvs(200_000).reshape(-1, rivals).max(axis=1) < critical_value(
        rivals, degrees_of_freedom
    )
    assert held.mean() == pytest.approx(0.95, abs=0.003)


def merits(**means):
    """The best first. Those named in capitals are erratic."""
    rng, found = np.random.default_rng(0), {}
    for name, mean in means.items():
        influence = rng.normal(0, 0.015 if name.isupper() else 0.0003, 100)
        found[name] = Estimate(mean, np.array([mean]), influence, 1e6, 99)
    return found


def test_a_model_wholly_behind_no_skill_is_called_clearly_worse():
    scores = merits(good=0.9, no_skill=0.6, ERRATIC=0.59, bad=0.4)
    scores["same"] = scores["no_skill"]
    verdicts = [against_no_skill(scores, name) for name in ("good", "ERRATIC", "same", "bad")]
    assert verdicts == ["clearly better", *["not clearly better"] * 2, "clearly worse"]


def chosen(scores, order, miscalibrated=(), ahead=()):
    """`order` has the models from the simplest, and equally simple ones in one string."""
    complexity = {name: place for place, names in enumerate(order) for name in names.split()}
    return recommended(shortlist(scores, miscalibrated, ahead), skills(scores, "auc"), complexity)


ORDER = ["no_skill", "weak", "ERRATIC", "formula curve", "blend"]


def test_the_simplest_contender_that_is_close_to_the_best_is_recommended():
    scores = merits(blend=0.9, formula=0.895, ERRATIC=0.8, weak=0.6, no_skill=0.3)
    assert could_be_best(scores) == ["blend", "formula", "ERRATIC"]
    assert "ERRATIC" in shortlist(scores)
    assert chosen(scores, ORDER) == "formula"


@pytest.mark.parametrize(("points", "expected"), [(1.9, "SIMPLE"), (2.1, "blend")])
def test_a_simpler_model_may_give_up_two_points_of_skill_however_uncertain(points, expected):
    scores = merits(blend=0.9, SIMPLE=0.9 - points / 100, no_skill=0)
    assert shortlist(scores) == ["blend", "SIMPLE"]
    assert chosen(scores, ["SIMPLE", "blend"]) == expected


def test_of_equally_simple_models_the_better_score_wins():
    assert chosen(merits(curve=0.9, formula=0.899, no_skill=0.5), ORDER) == "curve"
    assert chosen(merits(formula=0.9, curve=0.899, no_skill=0.5), ORDER) == "formula"
    plain, tuned = (Model.of("m", {"kind": "logistic", "c": c}, {}) for c in (1, [0.1, 1]))
    assert plain.complexity(9) == tuned.complexity(9)


@pytest.mark.parametrize(
    ("miscalibrated", "ahead", "expected"),
    [
        ([], ["blend"], "blend"),
        ([], ["blend", "formula", "weak"], "formula"),
        ([], ["weak"], "formula"),
        (["formula"], [], "blend"),
        (["formula"], ["formula"], "blend"),
        (["formula", "blend"], [], "formula"),
    ],
)
def test_the_choice_prefers_calibrated_contenders_then_those_that_beat_the_reference(
    miscalibrated, ahead, expected
):
    scores = merits(blend=0.9, formula=0.895, weak=0.7, no_skill=0.6)
    assert chosen(scores, ORDER, miscalibrated, ahead) == expected


def test_a_model_is_not_clearly_behind_while_a_worse_one_could_be_the_best():
    scores = merits(blend=0.9, steady=0.85, ERRATIC=0.8, weak=0.7, no_skill=0.6)
    assert gap_to_best(scores, "steady")[0] > 0
    assert could_be_best(scores, "no_skill") == ["blend", "steady", "ERRATIC"]


def test_an_erratic_model_does_not_undo_a_clear_comparison_with_no_skill():
    assert could_be_best(merits(good=0.7, no_skill=0.6, ERRATIC=0.59), "no_skill") == ["good"]
    assert could_be_best(merits(no_skill=0.6, bad=0.55, ERRATIC=0.5), "no_skill") == ["no_skill"]


@pytest.mark.parametrize("lead", [0, 1, 3, 6])
def test_bounds_follow_the_scores_and_an_erratic_best_model_stays_in_the_set(lead):
    rng, kept = np.random.default_rng(lead), []
    spreads = {"erratic": 2, "line": 1, "curve": 1, "network": 0.5, "forest": 1.5, "no_skill": 1}
    for _ in range(300):
        scores = {}
        for name, spread in spreads.items():
            values = rng.normal(0 if name == "no_skill" else lead / 100, spread / 10, 100)
            mean = values.mean()
            scores[name] = Estimate(mean, np.array([mean]), (values - mean) / 100, 1e6, 99)
        least = ordered_gaps(scores, "no_skill")
        in_order = [least[name] for name in sorted(scores, key=lambda name: -scores[name].value)]
        assert in_order == sorted(in_order) and in_order[0] == 0
        assert least["no_skill"] > 0 or not useful(scores)
        kept.append(least["erratic"] == 0)
    assert np.mean(kept) >= 0.93  # The level is 0.95, and 300 draws are good to about 0.025.


def test_each_verdict_has_the_interval_that_it_rests_on():
    own = merits(blend=0.9, formula=0.895, weak=0.7, no_skill=0.6)
    least, most = gap_to_best(own, "weak")
    assert 0.18 < least < 0.2 < most < 0.22
    assert gap_to_best(own, "formula")[0] == 0 < gap_to_best(own, "formula")[1]
    alone, among_nine = (adjusted_interval(own["weak"], own["no_skill"], n) for n in (1, 9))
    assert 0 < among_nine[0] < alone[0] < 0.1 < alone[1] < among_nine[1]


def test_nothing_is_recommended_when_nothing_beats_no_skill():
    own = merits(blend=0.603, no_skill=0.6, formula=0.599)
    assert chosen(own, ORDER) is None


def test_slope_and_intercept_have_statsmodels_clustered_intervals():
    ill, chance = risks(0)
    patients = np.arange(300) // 3
    cases = made_up(chance[:, None], ill * 1, patients)
    # A repeat that says the same again adds nothing.
    made = Predictions(pl.concat([lines(ill, chance, repeat) for repeat in (1, 2)]))
    ours, how = (
        figures(made, cases, ["slope", "intercept"], [1]),
        {"family": sm.families.Binomial()},
    )
    models = {
        "slope": sm.GLM(ill * 1, sm.add_constant(logit(chance)), **how),
        "intercept": sm.GLM(ill * 1, np.ones(300), offset=logit(chance), **how),
    }
    for name, model in models.items():
        fit = model.fit(cov_type="cluster", cov_kwds={"groups": patients})
        assert ours[name].value == pytest.approx(fit.params[-1])
        reach = stats.t.ppf(0.975, 99) * fit.bse[-1]
        assert ours[name].high - ours[name].value == pytest.approx(reach, rel=0.005)


def test_the_aucs_variance_is_the_jackknifes():
    ill, chance = risks(1, 150)
    parts = auc_influence(ill, chance)
    left_out = [metrics.roc_auc_score(ill[kept], chance[kept]) for kept in ~np.eye(150, dtype=bool)]
    assert (parts**2).sum() == pytest.approx(149 * np.var(left_out), rel=0.04)


@given(st.integers(0, 9999))
def test_precision_at_a_sensitivity_is_that_of_the_highest_threshold_to_reach_it(seed):
    ill, chance = risks(seed, 60)
    wanted = np.array([0.1, 0.5, 1])
    cuts = [max(cut for cut in chance if (chance[ill] >= cut).mean() >= least) for least in wanted]
    ours = precision_at(Predictions(lines(ill, chance)).arrays, wanted)
    assert ours == pytest.approx([ill[chance >= cut].mean() for cut in cuts])


def test_a_likelihood_ratios_interval_is_near_the_score_interval():
    above, below = (
        np.r_[hits / cases, proportion_confint(hits, cases, method="wilson")]
        for hits, cases in ((64, 80), (30, 200))
    )
    theirs = confint_proportions_2indep(64, 80, 30, 200, method="score", compare="ratio")
    assert ratio(above, below) == pytest.approx((0.8 / 0.15, *theirs), rel=0.02)


def test_sites_are_pooled_as_statsmodels_pools_them():
    values, variances = np.array([0.2, 1.5, 0.7, -0.4, 0.9]), np.array([0.1, 0.05, 0.2, 0.08, 0.1])
    ours, theirs = pooled(values, variances), combine_effects(values, variances, "dl", use_t=True)
    error = max(theirs.sd_eff_w_re, theirs.sd_eff_w_re_hksj)
    assert ours.mean == pytest.approx(theirs.mean_effect_re)
    assert ours.ends == pytest.approx(stats.t(4, ours.mean, error).interval(0.95))
    spread = np.sqrt(error**2 + theirs.tau2)
    assert ours.next_ends == pytest.approx(stats.t(3, ours.mean, spread).interval(0.95))


def test_in_a_small_simulation_the_intervals_cover_and_a_real_gap_is_found():
    found = simulate(SCENARIOS[0], 30, seed=7)
    assert min(found["brier"], found["accuracy"], found["best is in the set"]) > 0.85
    assert found["false alarms, brier"] < 0.15 < 0.85 < found["power, brier"]


@pytest.mark.parametrize("kind", ["ga_bp", "binary_ga_bp"])
def test_a_plain_network_is_simpler_than_one_with_a_genetic_start(kind):
    complexity = {name: Model.of(name, {"kind": name}, {}).complexity(9) for name in (kind, "bp")}
    assert recommended([kind, "bp"], {kind: 0.544, "bp": 0.543}, complexity) == "bp"
    assert recommended([kind, "bp"], {kind: 0.544, "bp": 0.5}, complexity) == kind
