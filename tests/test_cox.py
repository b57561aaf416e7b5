"""The kind `cox`, against statsmodels and against planted hazards."""

from dataclasses import replace

import numpy as np
import onnxruntime
import pytest
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.duration.survfunc import CumIncidenceRight
from test_splines import STATED, cases_of, textbook_design

from roughdx.data.tables.timed import FollowUp
from roughdx.errors import RoughdxError
from roughdx.evaluation.fitting import fit_all
from roughdx.methods.survival.cause_specific import time_steps
from roughdx.models.model import Model
from roughdx.models.saving import graph_of
from roughdx.models.training import Training

HORIZON = 12


def timed(X, time, status, groups=None, categorical=()):
    follow_up = FollowUp(time, status, HORIZON)
    return replace(
        cases_of(X, follow_up.event.astype(int), groups, categorical), follow_up=follow_up
    )


def cohort(rows=900, competing=0.04, gaps=0.0, seed=0):
    """Cases with times in whole months, and each one's true risk. Age hastens competing events."""
    rng = np.random.default_rng(seed)
    age, lab = rng.uniform(20, 85, rows), rng.lognormal(0, 1, rows)
    X = np.c_[age, lab, rng.choice(3, rows, p=[0.5, 0.3, 0.2]), rng.normal(size=rows)]
    event = 0.02 * np.exp(((age - 50) / 30) ** 2 + 0.6 * np.log(lab) + 0.5 * (X[:, 2] == 1))
    rival = competing * np.exp((age - 50) / 20) + 1e-12
    times = np.array([rng.integers(1, 30, rows), *rng.exponential([1 / event, 1 / rival])])
    X[rng.random(X.shape) < gaps] = np.nan
    risk = event / (event + rival) * -np.expm1(-HORIZON * (event + rival))
    return timed(X, np.ceil(times.min(axis=0)), times.argmin(axis=0), categorical=(2,)), risk


def model_of(**settings):
    return Model.of("models.m", {"kind": "cox", **settings}, {})


def fit(cases, **settings):
    model = model_of(**settings)
    fitted = fit_all(Training(0, model).build(cases, "all"), cases)
    return fitted, model.kind.formula(fitted, cases, False)


def peer(cases, cause):
    time, status = cases.follow_up.time, cases.follow_up.status
    event = (status == cause) & (time <= HORIZON)
    design = textbook_design(cases.X)[:, 1:]
    return PHReg(np.minimum(time, HORIZON), design, event, ties="efron").fit()


def test_without_a_penalty_each_cause_agrees_with_statsmodels():
    cases = cohort()[0]
    terms = fit(cases, splines=STATED, c=1e9)[1].terms
    event, competing = peer(cases, 1), peer(cases, 2)
    assert [term.weights[0] for term in terms] == pytest.approx(event.params, rel=1e-5)
    assert [term.weights[1] for term in terms] == pytest.approx(competing.params, rel=1e-5)
    assert [term.error for term in terms] == pytest.approx(event.bse, rel=1e-5)


def test_copies_of_a_patient_do_not_narrow_the_intervals_or_weaken_the_penalty():
    once, rows = cohort()[0], np.arange(900).repeat(4)
    time, status = once.follow_up.time[rows], once.follow_up.status[rows]
    copied = timed(once.X[rows], time, status, rows, (2,))
    errors = [[term.error for term in fit(cases, c=1e9)[1].terms] for cases in (once, copied)]
    assert errors[1] == pytest.approx(errors[0], rel=0.3)
    risks = [fit(cases)[0].predict_proba(once.X) for cases in (once, copied)]
    assert np.abs(risks[0] - risks[1]).mean() < 0.003


@pytest.mark.parametrize("competing", [0, 0.04])
def test_the_risks_are_near_the_true_ones_and_nearer_with_splines(competing):
    cases, truth = cohort(8000, competing)
    curved, straight = (
        fit(cases, splines=splines)[0].predict_proba(cases.X)[:, 1] for splines in ("auto", "none")
    )
    assert curved.mean() == pytest.approx(truth.mean(), abs=0.012)
    assert np.abs(curved - truth).mean() < min(0.02, np.abs(straight - truth).mean() / 3)


@pytest.mark.parametrize("early", [0, 3, 150])
def test_without_attributes_the_risk_is_aalen_and_johansens(early):
    """Competing events that all come first are the hardest case for a few steps of time."""
    rng = np.random.default_rng(0)
    time, status = rng.uniform(1, 20, 500), (rng.random(500) < 0.6).astype(int)
    time[:early], status[:early] = rng.random(early), 2
    cases = timed(np.ones((500, 1)), time, status)
    fitted, formula = fit(cases)
    with np.errstate(all="ignore"):  # Its errors are undefined once nobody is left.
        incidence = CumIncidenceRight(time, status)
    expected = incidence.cinc[0][incidence.times <= HORIZON][-1]
    assert fitted.predict_proba(cases.X)[0, 1] == pytest.approx(expected, abs=0.002)
    assert len(formula.intercepts) == (2 if early >= 5 else 1)


@pytest.mark.parametrize("seed", range(20))
def test_no_step_of_time_holds_only_a_few_patients_events(seed):
    rng = np.random.default_rng(seed)
    rows = rng.integers(60, 300)
    time, patients = rng.uniform(0, 6, rows), rng.integers(0, rows // 2, rows)
    status = rng.choice(3, rows, p=[0.3, 0.45, 0.25])
    ends = time_steps(time, status, patients, 5)
    assert ends[-1] == 5 and len(ends) <= 5 and all(end == round(end, 1) for end in ends)
    step = np.searchsorted(ends, time)
    for place in range(len(ends)):
        counts = [len(set(patients[(step == place) & (status == cause)])) for cause in (1, 2)]
        assert max(counts) >= 5 and not any(0 < count < 5 for count in counts)


def test_the_penalty_shrinks_noise_and_then_there_are_no_intervals():
    cases = cohort(300, 0)[0]
    noise = np.random.default_rng(1).normal(size=(300, 20))
    cases = timed(noise, cases.follow_up.time, cases.follow_up.status)
    (tuned, formula), (free, _) = fit(cases), fit(cases, c=1e6)
    assert tuned.predict_proba(noise)[:, 1].std() < 0.6 * free.predict_proba(noise)[:, 1].std()
    assert "penalty" in formula.caveat and not any(term.error for term in formula.terms)


def test_an_attribute_that_orders_the_times_leaves_a_baseline_that_can_be_printed():
    time = np.arange(60) / 4
    cases = timed(time[:, None], time, np.ones(60, dtype=int))
    fitted, formula = fit(cases, c=1e6)
    assert fitted.predict_proba(cases.X)[:, 1].mean() == pytest.approx(cases.y.mean(), abs=0.02)
    assert -np.expm1(-formula.baseline[0][0]) == pytest.approx(cases.y.mean(), abs=0.02)


def test_only_a_hazard_ratio_that_changes_with_time_is_named():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(800, 3))
    early, late = rng.exponential(10 / np.exp([X[:, 0] + X[:, 1], X[:, 0]]))
    status = np.ones(800, dtype=int)
    assert fit(timed(X, np.where(early < 3, early, 3 + late), status))[1].drifting == [1]
    assert fit(timed(X, early, status))[1].drifting == []


@pytest.mark.parametrize("competing", [0, 0.04])
@pytest.mark.parametrize("splines", ["none", "auto"])
def test_the_onnx_graph_gives_the_same_risks(competing, splines):
    cases = cohort(competing=competing, gaps=0.05)[0]
    fitted = fit(cases, splines=splines)[0]
    graph = graph_of(fitted, model_of(splines=splines), cases).SerializeToString()
    X = np.r_[cases.X, [[1e9, 1e9, 0, -1e9], [-1e9, 0, 1, 1e9]]]
    saved = onnxruntime.InferenceSession(graph).run(["probabilities"], {"cases": X})[0]
    assert saved == pytest.approx(fitted.predict_proba(X), abs=1e-6)


def test_it_is_refused_by_name_without_follow_up():
    model = model_of()
    with pytest.raises(RoughdxError, match=r"models\.m: the kind cox needs follow-up"):
        model.kind.check(model.candidates()[""], replace(cohort()[0], follow_up=None), "models.m")
