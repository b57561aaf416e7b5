"""The smooth calibration curve, the ICI and weighted calibration, against statsmodels."""

from contextlib import chdir

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from scipy.stats import binomtest
from studies import made_up

from roughdx.analyses.clinical_use.calibration import calibration_tables
from roughdx.audit.recompute import Rescored
from roughdx.audit.rows import raw_rows
from roughdx.evaluation.calibration import (
    calibration_line,
    intercept,
    linearized_intercept,
    linearized_observed_expected,
    linearized_slope,
    slope,
)
from roughdx.evaluation.calibration_curve import integrated_calibration_index, smooth_curve
from roughdx.evaluation.predictions import Predictions
from roughdx.provenance.facts import Facts
from roughdx.provenance.ledger import Ledger


def drawn(seed, size=600, true_slope=1.0, shift=-1.0):
    rng = np.random.default_rng(seed)
    odds = rng.normal(shift, 1.3, size)
    return expit(odds), rng.random(size) < expit(true_slope * odds)


def curve(risk, ill, weight=None, patient=None):
    weight = np.ones(len(risk)) if weight is None else weight
    return smooth_curve(risk, ill, weight, np.arange(len(risk)) if patient is None else patient)


def table(points):
    return np.array([[p.share, p.expected, p.observed, p.low, p.high] for p in points])


@pytest.mark.parametrize("seed", range(3))
def test_each_height_is_a_weighted_regression(seed):
    risk, ill = drawn(seed, true_slope=0.6)
    weight = np.random.default_rng(seed).choice([0, 1, 2.5], len(risk))
    points = curve(risk, ill, weight)
    assert len(points) > 10
    for point in points:
        offset = risk - point.expected
        tricube = np.maximum(1 - np.abs(offset / point.reach) ** 3, 0) ** 3
        fit = sm.WLS(ill * 1.0, sm.add_constant(offset), weights=weight * tricube).fit()
        assert point.observed == pytest.approx(np.clip(fit.params[0], 0, 1))


def test_where_risks_are_dense_the_curve_and_the_ici_are_those_of_lowess():
    rng = np.random.default_rng(0)
    risk = rng.uniform(0.02, 0.27, 2000)
    ill = rng.random(2000) < 3 * risk**2 + 0.1
    points = curve(risk, ill)
    _, expected, observed, *_ = table(points).T
    lowess = sm.nonparametric.lowess
    assert observed == pytest.approx(lowess(ill, risk, it=0, xvals=expected), abs=0.002)
    everywhere = lowess(ill, risk, it=0, return_sorted=False)
    assert integrated_calibration_index(points) == pytest.approx(
        np.abs(everywhere - risk).mean(), abs=0.001
    )


@pytest.mark.parametrize("true_slope", [0.5, 1, 2.5])
def test_the_ici_finds_a_planted_fault(true_slope):
    risk, ill = drawn(0, 20_000, true_slope)
    planted = np.abs(expit(true_slope * logit(risk)) - risk).mean()
    assert integrated_calibration_index(curve(risk, ill)) == pytest.approx(planted, abs=0.012)


@pytest.mark.parametrize("visits", [1, 3])
def test_the_band_covers_the_diagonal_of_a_calibrated_model(visits):
    covered = []
    for seed in range(100):
        risk, ill = drawn(seed, 200)
        patient = np.arange(200).repeat(visits)
        points = curve(risk[patient], ill[patient], patient=patient)
        covered += [point.low <= point.expected <= point.high for point in points]
    assert 0.94 < np.mean(covered) < 0.99


def test_a_weight_of_zero_is_the_same_as_no_line():
    risk, ill = drawn(0)
    kept = np.arange(600) % 3 > 0
    assert table(curve(risk, ill, kept * 1.0)) == pytest.approx(table(curve(risk[kept], ill[kept])))


@pytest.mark.parametrize("seed", range(20))
def test_every_bin_holds_five_patients(seed):
    rng = np.random.default_rng(seed)
    patient = np.unique(rng.geometric(0.03, 200), return_inverse=True)[1]
    risk = expit(rng.normal(-seed / 4, 2, 200)[patient] + rng.normal(0, 0.2, 200))
    points = curve(risk, rng.random(200) < risk, patient=patient)
    assert sum(point.share for point in points) == pytest.approx(1)
    for point in points:
        assert len(set(patient[(risk >= point.start) & (risk <= point.end)])) >= 5
    assert curve(risk, risk > 0.5, patient=patient % 4) == []


@pytest.mark.parametrize("values", [[0.3], [0.0, 1.0], [0.1, 0.5, 0.9]])
def test_few_valued_risks_get_each_values_own_share_and_exact_interval(values):
    risk, ill = np.repeat(values, 40), np.tile(np.arange(40) < 10, len(values))
    ends = binomtest(10, 40).proportion_ci()
    wanted = [[1 / len(values), value, 0.25, *ends] for value in values]
    assert table(curve(risk, ill)) == pytest.approx(np.array(wanted))


def test_weighted_statistics_match_statsmodels():
    risk, ill = drawn(1, true_slope=0.7)
    weight, family = np.random.default_rng(0).choice([0.5, 1, 3], 600), sm.families.Binomial()
    free = sm.GLM(ill, sm.add_constant(logit(risk)), family, var_weights=weight).fit(tol=1e-12)
    fixed = sm.GLM(ill, np.ones(600), family, logit(risk), var_weights=weight).fit(tol=1e-12)
    assert slope(ill, risk, weight) == pytest.approx(free.params[1])
    assert intercept(ill, risk, weight) == pytest.approx(fixed.params[0])


def test_the_influence_on_observed_over_expected_is_the_effect_of_one_more_such_case():
    risk, ill = drawn(2, 80)
    weight = np.random.default_rng(0).choice([0, 1, 2.5], 80)
    value, influence = linearized_observed_expected(ill, risk, weight)
    assert value == pytest.approx(np.average(ill, weights=weight) / risk.mean())
    copies = np.tile(np.arange(80), 500)
    more = (np.r_[copies, case] for case in range(80))
    nudged = [linearized_observed_expected(ill[at], risk[at], weight[at])[0] for at in more]
    assert (np.array(nudged) - value) * 500 == pytest.approx(influence, rel=1e-3, abs=1e-6)


def test_a_heavy_cases_influence_is_a_newton_step_without_its_extra_weight():
    risk, ill = drawn(2, 80)
    assert (linearized_slope(ill, risk, jackknife=True)[1] == linearized_slope(ill, risk)[1]).all()
    weight = np.random.default_rng(0).uniform(1, 9, 80)
    design = np.c_[logit(risk), np.ones(80)]
    fitted = expit(design @ calibration_line(ill, risk, weight))
    steps = []
    for case in range(80):
        lighter = np.where(np.arange(80) == case, 1, weight)
        information = design.T * lighter * fitted * (1 - fitted) @ design
        score = weight[case] * (ill[case] - fitted[case]) * design[case]
        steps.append(np.linalg.solve(information, score)[0])
    assert linearized_slope(ill, risk, weight, jackknife=True)[1] == pytest.approx(steps)


@pytest.mark.parametrize("statistic", [linearized_slope, linearized_intercept])
def test_an_influence_is_the_derivative_by_a_cases_weight(statistic):
    risk, ill = drawn(2, 80)
    weight = np.random.default_rng(0).uniform(0.5, 2, 80)
    value, influence = statistic(ill, risk, weight)
    nudged = [statistic(ill, risk, weight * (1 + 1e-5 * unit))[0] for unit in np.eye(80)]
    assert (np.array(nudged) - value) / 1e-5 == pytest.approx(influence, rel=1e-3, abs=1e-6)


def test_the_slope_is_found_where_the_classes_barely_overlap():
    risk = np.r_[np.full(300, 1e-9), 0.4, 0.41, 0.42, 0.43, np.ones(20)]
    ill = np.r_[np.zeros(300), 0, 1, 0, 1, np.ones(20)] > 0
    reference = sm.Logit(ill[300:304], sm.add_constant(logit(risk[300:304]))).fit(disp=0)
    assert slope(ill, risk) == pytest.approx(reference.params[1])


def scored(scores, truth, repeats=1, patients=None, model="m"):
    lines = pl.DataFrame({f"score_{label}": column for label, column in enumerate(scores.T)})
    lines = lines.with_columns(truth=truth, predicted=scores.argmax(1)).with_row_index("row", 1)
    held_out = Predictions(pl.concat(lines.with_columns(repeat=r + 1) for r in range(repeats)))
    tables = calibration_tables("s", made_up(scores, truth, patients), {model: held_out})
    return held_out, Facts({"step": [vars(table) for table in tables]})


def test_neither_repeats_nor_copied_visits_narrow_any_interval():
    risk, ill = drawn(3)
    scores, truth, twice = np.c_[1 - risk, risk], ill * 1, np.arange(600).repeat(2)
    once, *others = (
        {id: fact.value for id, fact in facts.items()}
        for _, facts in (
            scored(scores, truth),
            scored(scores, truth, repeats=5),
            scored(scores[twice], truth[twice], patients=twice),
        )
    )
    assert others == [pytest.approx(once)] * 2


def test_observed_over_expected_has_the_clustered_interval_of_a_poisson_regression():
    (risk, ill), patients = drawn(4, true_slope=0.5), np.arange(600) // 3
    _, facts = scored(np.c_[1 - risk, risk], ill * 1, patients=patients)
    model = sm.GLM(ill * 1, np.ones(600), sm.families.Poisson(), np.log(risk))
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": patients}, use_t=True, tol=1e-12)
    ours = [facts[f"s.m.calibration.2.observed_expected{end}"] for end in ("", "_low", "_high")]
    assert [fact.value for fact in ours] == pytest.approx(np.exp([*fit.params, *fit.conf_int()[0]]))


def test_a_height_is_traced_to_the_rows_of_its_window(clinic):
    ledger = Ledger.load(clinic / "reports/provenance.json")
    point = ledger.facts.table("clinic", "external_calibration_curve", model="logistic")[3]
    lines = pl.read_csv(
        clinic / "reports/clinic/external_predictions.csv", infer_schema_length=None
    )
    distance = (pl.col("score_ill") - point["expected"].value).abs()
    near = lines.filter(distance < point["reach"].value, model="logistic")
    with chdir(clinic.folder):
        groups = raw_rows(ledger, point["observed"])
    assert sorted(row for group in groups for row in group["rows"]) == sorted(near["row"])


@pytest.mark.parametrize("model", ["m", "no_skill"])
def test_verify_agrees_for_each_of_three_classes(model):
    rng = np.random.default_rng(0)
    scores = rng.dirichlet([1, 2, 3], 300)
    truth = np.array([rng.choice(3, p=line) for line in scores])
    held_out, facts = scored(scores, truth, repeats=2, model=model)
    rescored, checked = Rescored(held_out, lambda id: facts[id].value), []
    for row in facts.rows:
        cells = getattr(rescored, row.table["name"])(row)
        for name in cells.keys() & row.saved["cells"].keys():
            assert row[name].value == pytest.approx(cells[name], abs=1e-6)
            checked.append(name)
    assert checked.count("ici") == checked.count("observed_expected") == 3
    assert checked.count("observed") == 3 if model == "no_skill" else checked.count("observed") > 20
