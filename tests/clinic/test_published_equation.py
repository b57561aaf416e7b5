"""The kind equation gives the risks of the equation that is entered."""

from dataclasses import replace

import numpy as np
import onnxruntime
import pytest
from scipy.special import expit

from roughdx.analyses.cohort.levels import LevelNames
from roughdx.analyses.explain.formulas import FormulaTables
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.timed import FollowUp, Wording
from roughdx.errors import RoughdxError
from roughdx.evaluation.outcome import outcome_of
from roughdx.models.model import Model
from roughdx.models.saving import formula_of, model_file
from roughdx.models.training import Training

ROWS = 600


def patients(causes=0):
    rng = np.random.default_rng(0)
    age, crp = rng.normal(60, 10, ROWS), rng.lognormal(2, 1.2, ROWS)
    sex = rng.integers(0, 2, ROWS)
    log_odds = ((age - 60) / 10) ** 2 / 2 + 0.7 * np.log(crp) + 0.6 * sex - 3
    X = np.c_[rng.random(ROWS), age, crp, sex]
    y = (rng.random(ROWS) < expit(log_odds)).astype(int)
    X[(y == 1) & (rng.random(ROWS) < 0.3), 2] = X[::17, 1] = X[::19, 3] = np.nan
    names, levels = ["noise", "age", "crp", "sex"], [None, None, None, ["female", "male", "other"]]
    cases = Cases(X, y, np.arange(ROWS), np.arange(ROWS) + 1, names, levels, ["no", "yes"])
    if not causes:
        return cases
    times = rng.exponential(size=(3, ROWS)) * [[15], [5], [12 if causes == 2 else 1e9]]
    times[1] /= np.exp(log_odds)
    time, status = times.min(axis=0), times.argmin(axis=0)
    follow_up = FollowUp(time, status, 5.0, wording=Wording())
    return replace(cases, y=((status == 1) & (time <= 5)).astype(int), follow_up=follow_up)


def fit(cases, **settings):
    model = Model.of("models.m", settings, {})
    for candidate in model.candidates().values():
        candidate.kind.check(candidate, cases, "m")
    unfitted = Training(0, model).build(cases, "all")
    return unfitted.fit(cases.X, cases.y, cases.groups, outcome_of(cases)), model


def saved_risks(fitted, model, cases):
    session = onnxruntime.InferenceSession(model_file(fitted, model, cases, {}))
    return session.run(["probabilities"], {"cases": cases.X})[0][:, 1]


def printed(fitted, model, cases):
    """The rows of each table of facts, without their empty cells."""
    rows = {}

    class Collected(FormulaTables):
        def _add(self, table, model, id, cells):
            filled = {name: cell for name, cell in cells.items() if cell is not None}
            rows.setdefault(table, []).append(filled)

    Collected("s", cases, LevelNames(cases, True)).add("m", formula_of(fitted, model, cases))
    return rows


def entered_again(rows):
    sums = []
    for start in rows["intercepts"]:
        columns = {
            row["attribute"]: {"fill": row.get("fill", row.get("level"))}
            | {limit: row[limit] for limit in ("floor", "ceiling") if limit in row}
            for row in rows["formula_inputs"]
        }
        for row in (row for row in rows["equation"] if row["truth"] == start["truth"]):
            entry, weight = columns[row["attribute"]], row["coefficient"]
            entry |= {"shift": row["shift"]} if "shift" in row else {}
            if row["test"] == "is":
                entry.setdefault("levels", {})[row["level"]] = weight
            elif row["test"] == "cubic":
                entry.setdefault("cubic", {})[row["cut"]] = weight
                ends = [row[f"{end}_knot"] for end in ("first", "penultimate", "last")]
                entry["knots"] = sorted({*entry["cubic"], *ends})
            else:
                entry[row["test"]] = weight
        sums.append({"intercept": start["intercept"], "coefficients": columns})
    steps = rows.get("baseline_hazards", [])
    if sums[1:]:
        hazards = {step["time"]: [step["event"], step["competing"]] for step in steps}
        return sums[0] | {"competing": sums[1], "baseline_hazards": hazards}
    return sums[0] | ({"baseline_risk": float(steps[0]["risk"])} if steps else {})


@pytest.mark.parametrize(
    ("causes", "settings"),
    [
        (0, {"kind": "logistic"}),
        (0, {"kind": "logistic", "splines": "auto"}),
        (0, {"kind": "logistic", "splines": {"age": [45, 55, 65, 75], "crp": "log"}}),
        (1, {"kind": "logistic"}),
        (1, {"kind": "cox", "splines": "auto"}),
        (2, {"kind": "cox", "splines": "auto"}),
    ],
    ids=str,
)
def test_a_printed_equation_entered_again_gives_the_same_risks(causes, settings):
    cases = patients(causes)
    original, model = fit(cases, **settings)
    again, stated = fit(cases, kind="equation", **entered_again(printed(original, model, cases)))
    risks = original.predict_proba(cases.X)[:, 1]
    assert again.predict_proba(cases.X)[:, 1] == pytest.approx(risks, abs=1e-6)
    assert saved_risks(again, stated, cases) == pytest.approx(risks, abs=1e-6)


def test_a_rare_level_or_finding_keeps_its_coefficient_and_gaps_take_the_typical_value():
    cases = patients()
    cases.X[1, 3], cases.X[:, 0] = 2, np.arange(ROWS) == 2
    cuts = {"below": {5: -0.5}, "at_least": {20: 0.25}, "fill": 20}
    coefficients = {"age": 0.03, "sex": {"male": 0.4, "other": 2}, "noise": 1.5, "crp": cuts}
    fitted, model = fit(cases, kind="equation", intercept=-3, coefficients=coefficients)
    commonest = np.bincount(cases.X[~np.isnan(cases.X[:, 3]), 3].astype(int)).argmax()
    rows = printed(fitted, model, cases)
    median = rows["formula_inputs"][1]["fill"]
    assert median == pytest.approx(np.nanmedian(cases.X[:, 1]), abs=1)
    finding, age, crp, sex = np.where(np.isnan(cases.X), [0, median, 20, commonest], cases.X).T
    by_hand = 0.03 * age + 0.4 * (sex == 1) + 2 * (sex == 2) + 1.5 * finding - 3
    risks = expit(by_hand - 0.5 * (crp < 5) + 0.25 * (crp >= 20))
    assert fitted.predict_proba(cases.X)[:, 1] == pytest.approx(risks)
    assert saved_risks(fitted, model, cases) == pytest.approx(risks, abs=1e-6)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"coefficients": {"agee": 1}}, "no attribute 'agee'"),
        ({"coefficients": {"sex": {"man": 1}}}, "no level 'man'"),
        ({"coefficients": {"sex": 1}}, "is a category"),
        ({"coefficients": {"age": {2: 1}}}, "read as a number"),
        ({"coefficients": {"age": "0.03 * age"}}, "valid number"),
        ({"coefficients": {"age": {"value": 1, "flor": 1}}}, "age.flor: no such setting"),
        ({"coefficients": {"crp": {"log": 1}}}, "needs a floor"),
        ({"coefficients": {"age": {"cubic": {60: 1}, "knots": [50, 60, 70]}}}, "last two"),
        ({"intercept": None}, "intercept: give this"),
        ({"intercept": [1, 2]}, "not tuned"),
        ({"inputs": "reduct"}, "just the columns"),
        ({"baseline_risk": 0.2}, "needs follow-up"),
        ({"baseline_hazards": {5: [0.1, 0.1]}}, "together"),
    ],
    ids=str,
)
def test_a_mistake_is_refused_with_its_cause(settings, message):
    sound = {"kind": "equation", "intercept": 0, "coefficients": {"age": 1}}
    with pytest.raises(RoughdxError, match=message):
        fit(patients(), **sound | settings)
