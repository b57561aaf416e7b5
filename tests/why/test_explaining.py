import io
from itertools import permutations

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from clinic_table import table
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from studies import made_up, settings_of, shipped

from roughdx.jobs.refits import resampled
from roughdx.methods.numerics.round_numbers import usual_range
from roughdx.models import explaining
from roughdx.models.formula import Term
from roughdx.models.preparation import Preparer
from roughdx.models.saving import formula_of


def fitted(kind, cases, **own):
    training = settings_of(kind, **own)
    return training.build(cases, "all").fit(cases.X, cases.y, cases.groups), training.model


def test_contributions_are_the_exact_shapley_values_with_three_classes():
    cases = shipped("thyroid")
    model, typical = fitted("boosting", cases)[0], np.median(cases.X, axis=0)
    X, labels = cases.X[[0, 160, 200]], np.arange(3)
    X[0, 1] = np.nan
    slow = np.zeros(X.shape)
    for order in permutations(range(5)):
        mixed = np.tile(typical, (3, 1))
        for column in order:
            before, mixed[:, column] = model.predict_proba(mixed), X[:, column]
            slow[:, column] += (model.predict_proba(mixed) - before).diagonal() / 120
    found = explaining.contributions(model.predict_proba, X, labels, typical, np.arange(5))
    assert found == pytest.approx(slow, abs=1e-12)


def test_sampled_contributions_add_up_and_are_near_the_exact_ones(monkeypatch):
    cases = shipped("wdbc").keeping(list(range(12)))
    inputs = (fitted("logistic", cases)[0].predict_proba, cases.X[:20], np.ones(20, int))
    inputs += (np.median(cases.X, axis=0), np.arange(12))
    sampled = explaining.contributions(*inputs)
    monkeypatch.setattr(explaining, "EXACT", 12)
    monkeypatch.setattr(explaining, "_plan", explaining._plan.__wrapped__)
    exact = explaining.contributions(*inputs)
    assert sampled.sum(axis=1) == pytest.approx(exact.sum(axis=1))
    assert 0 < np.abs(sampled - exact).max() < 0.03


def test_a_resample_keeps_patients_whole():
    cases = made_up(np.zeros((60, 1)), (np.arange(60) < 9) * 1, np.arange(60) // 3)
    for seed in range(30):
        times = np.bincount(resampled(cases, seed), minlength=60).reshape(20, 3)
        assert (times == times[:, :1]).all() and times.sum() == 60 and (times[:3, 0] > 0).sum() > 1


def test_predict_explains_each_patient(clinic, tmp_path):
    project = clinic.copy(tmp_path / "s")
    table().head(60).write_csv(project / "new.csv")
    command = ("roughdx", "predict", "new.csv", "--explain", "--force", "-o", "out.csv", "--model")
    assert "50 more times" in project.call(*command, "logistic")
    first = (project / "out.csv").read_bytes()
    assert "more times" not in project.call(*command, "logistic")
    assert (project / "out.csv").read_bytes() == first
    out = pl.read_csv(io.BytesIO(first)).drop_nulls("predicted")
    total = out.select(pl.sum_horizontal("^contribution_.*$") + pl.col("baseline")).to_series()
    assert total.to_numpy() == pytest.approx(out["probability_ill"].to_numpy(), abs=1e-9)
    assert (
        out.select(pl.col("probability_ill").is_between("risk_low", "risk_high").mean()).item()
        > 0.9
    )
    far = (out["probability_ill"] / out["threshold"]).log().abs()
    assert out["would_flip"][far.arg_min()] and not out["would_flip"][far.arg_max()]
    assert "file alone" in project.call(*command, "models/clinic/points.onnx")
    assert "risk_low" not in (alone := pl.read_csv(project / "out.csv")).columns
    assert alone["contribution_noise"].abs().max() < alone["contribution_age (years)"].abs().max()
    assert "Verified" in project.call("roughdx", "verify")


def mixed(classes=2, groups=None):
    rng = np.random.default_rng(0)
    X = np.c_[rng.normal(140, 20, 600), rng.integers(3, size=600), rng.lognormal(size=600)]
    odds = (X[:, 0] - 140) / 20 + (X[:, 1] == 1) + rng.logistic(size=600)
    cases = made_up(X, np.digitize(odds, [0, 1.5][: classes - 1]), groups)
    cases.levels[1] = ["a", "b", "c", "rare"]
    return cases


@pytest.mark.parametrize("classes", [2, 3])
def test_the_equation_gives_the_prediction_by_hand_and_holds_no_patients_value(classes):
    cases = mixed(classes)
    cases.X[:2, 1], cases.X[2:9, 0], cases.X[9:20, 1] = 3, np.nan, np.nan
    model, settings = fitted("logistic", cases)
    written = formula_of(model, settings, cases)
    terms = [Term(**one) for one in written["terms"]]
    for row, risks in zip(cases.X[:40], model.predict_proba(cases.X[:40]), strict=True):
        row = np.where(np.isnan(row), written["fill"], row)
        values = [row[one.column] if one.test == "value" else one.holds(row[1]) for one in terms]
        odds = written["intercepts"] + np.array(values) @ [one.weights for one in terms]
        assert softmax(np.r_[0, odds]) == pytest.approx(risks, abs=1e-6)
    assert all(one.against != 3 and one.error is None for one in terms)
    assert written["fill"][0] == round(np.nanmedian(cases.X[:, 0]))
    assert "penalty" in written["caveat"]


@pytest.mark.parametrize("repeated", [False, True])
def test_an_unpenalised_fit_has_the_errors_of_statsmodels(repeated):
    cases = mixed(groups=np.arange(600) // 3 if repeated else None)
    written = formula_of(*fitted("logistic", cases, c=1e8), cases)
    terms = [Term(**one) for one in written["terms"]]
    design = [
        cases.X[:, one.column] if one.test == "value" else cases.X[:, 1] == one.against
        for one in terms
    ]
    robust = {"cov_type": "cluster", "cov_kwds": {"groups": cases.groups}} if repeated else {}
    theirs = sm.Logit(cases.y, sm.add_constant(np.array(design).T)).fit(disp=0, **robust)
    assert [one.weights[0] for one in terms] == pytest.approx(theirs.params[1:], rel=1e-5)
    assert [one.error for one in terms] == pytest.approx(theirs.bse[1:], rel=5e-3)


def test_a_tuned_or_separated_fit_has_no_intervals():
    cases = mixed()
    assert "chosen" in formula_of(*fitted("logistic", cases, c=[1e6, 1e8]), cases)["caveat"]
    cases.X[:, 2] = 2 * cases.X[:, 0]
    assert "repeat" in formula_of(*fitted("logistic", cases, c=1e4), cases)["caveat"]


@given(st.integers(0, 10**6), st.integers(1, 60), st.integers(1, 7), st.integers(-6, 12))
def test_a_published_value_is_no_one_patients(seed, patients, visits, power):
    groups = np.repeat(np.arange(patients), visits)
    values = (np.random.default_rng(seed).lognormal(0, 1.5, patients) * 10.0**power)[groups]
    fill = Preparer(suppress_small_cells=True).fit(values[:, None], groups % 2, groups).typical_[0]
    usual = usual_range(values, groups)
    assert not {fill, *usual} & set(values)
    # Unless five others stand beside each patient, the column is withheld altogether.
    assert fill == pytest.approx(np.median(values) if patients > 5 else 0, rel=0.5)
    if usual:
        assert max((values < usual[0]).sum(), (values > usual[1]).sum()) < 5 * visits
