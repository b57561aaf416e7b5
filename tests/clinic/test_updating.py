"""Updating a saved or a published model on new patients."""

import re
import shlex
from dataclasses import replace
from hashlib import sha256

import clinic_table
import numpy as np
import polars as pl
import pytest
from project import ROOT, Project
from ruamel.yaml import YAML
from scipy.optimize import brentq
from scipy.special import expit, logit
from scipy.stats import chi2
from sklearn.linear_model import LogisticRegression

from benchmarks.updating import DESIGNS, PARENT, new_patients, simulated
from roughdx.config.params import check_params
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.timed import FollowUp
from roughdx.errors import RoughdxError
from roughdx.evaluation.fitting import fit_all
from roughdx.models.saved import SavedModel
from roughdx.models.saving import model_file
from roughdx.models.training import Training
from roughdx.models.updating.classifier import UpdatedClassifier

NAMES, LEVELS = ["age", "ward", "marker"], [None, ["north", "south", "west"], None]


def cohort(seed, shift=0.0, timed=False, rows=500):
    rng = np.random.default_rng(seed)
    X = np.c_[rng.normal(size=rows), rng.integers(3, size=rows), rng.lognormal(size=rows)]
    risk = expit(X[:, 0] + (X[:, 1] == 1) + np.log(X[:, 2]) / 2 - 1.5 + shift)
    times = [rng.uniform(0, 4, rows), rng.exponential(-1 / np.log1p(-risk))]
    times.append(rng.exponential(5, rows))
    follow_up = FollowUp(np.min(times, axis=0), np.argmin(times, axis=0), 1.0) if timed else None
    y = follow_up.event * 1 if timed else (times[1] <= 1) * 1
    X[rng.random(X.shape) < 0.04] = np.nan
    ids = np.arange(rows)
    return Cases(X, y, ids, ids + 1, NAMES, LEVELS, ["no", "yes"], follow_up=follow_up)


def reordered(cases):
    """The same patients, with the columns and the levels in the opposite order."""
    X = np.c_[cases.X[:, 2], 2 - cases.X[:, 1], cases.X[:, 0]]
    return replace(cases, X=X, features=NAMES[::-1], levels=[None, LEVELS[1][::-1], None])


def fitted(cases, settings, **others):
    """The model that is fitted on the cases, and the content of its file."""
    studies = {"s": {"data": {"path": "x.csv", "label": "y"}}}
    model = check_params({"models": {"m": settings} | others, "studies": studies}).known["m"]
    fit = fit_all(Training(1, model).build(cases, "all"), cases)
    return fit, model_file(fit, model, cases, {})


def saved_parent(folder, settings, timed=False):
    fit, content = fitted(cohort(0, timed=timed, rows=3000), settings)
    (folder / "parent.onnx").write_bytes(content)
    return fit, {"kind": "updated", "parent": str(folder / "parent.onnx")}


@pytest.mark.parametrize("design", DESIGNS)
def test_an_unchanged_population_is_left_alone_and_tripled_odds_are_mended(design):
    assert simulated("unchanged", design, 100)[0]["none"] >= 0.9
    shares, before, after = simulated("tripled odds", design, 100)
    assert shares["intercept"] >= 0.9 and after < before / 4


@pytest.mark.parametrize("change", ["unchanged", "tripled odds", "effects halved", "a new effect"])
def test_the_choice_is_that_of_plain_likelihood_ratio_tests(change):
    for seed in range(5):
        cases, _ = new_patients(change, "one row each", seed)
        X, y, sums = cases.X, cases.y, PARENT.sums(cases.X)
        shift = brentq(lambda a, sums=sums, y=y: expit(sums + a).sum() - y.sum(), -9, 9)
        risks = [expit(sums[:, 0]), expit(sums[:, 0] + shift)]
        risks += [
            LogisticRegression(C=1e9, tol=1e-9).fit(x, y).predict_proba(x)[:, 1] for x in (sums, X)
        ]
        logs = [np.log(np.where(y, risk, 1 - risk)).sum() for risk in risks]
        enough = [chi2.sf(2 * (logs[3] - logs[at]), 7 - at) >= 0.05 for at in range(3)]
        expected = risks[[*enough, True].index(True)]
        ours = UpdatedClassifier(PARENT).fit(X, y).predict_proba(X)[:, 1]
        assert ours == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("settings", "timed"),
    [
        ({"kind": "logistic"}, False),
        ({"kind": "logistic", "splines": "auto"}, False),
        ({"kind": "cox"}, True),
        ({"kind": "naive_bayes"}, False),
    ],
)
def test_a_saved_parent_is_matched_by_name_and_its_update_is_saved(tmp_path, settings, timed):
    parent, updating = saved_parent(tmp_path, settings, timed)
    new = cohort(1, shift=1.2, timed=timed)
    before, X = parent.predict_proba(new.X)[:, 1], reordered(new).X
    fit, content = fitted(reordered(new), updating)
    after, update = fit.predict_proba(X)[:, 1], fit.classifier_.update_
    assert update["name"] != "none" and after.mean() > before.mean() + 0.1
    assert SavedModel(content).run(X)[0][:, 1] == pytest.approx(after, abs=1e-6)
    has_equation = settings["kind"] != "naive_bayes"
    assert update["can_refit"] == ("equation" in SavedModel(content).entries) == has_equation
    if has_equation:
        unchanged = fit.classifier_.parent.sums(X)[:, 0]
        theirs = parent.classifier_.formula_.sums(new.X)[:, 0] if timed else logit(before)
        assert unchanged == pytest.approx(theirs, abs=1e-6)
    else:
        expected = expit(update["intercept"] + update["slope"] * logit(before))
        assert after == pytest.approx(expected, abs=1e-4)


def test_a_published_equation_is_refitted_but_not_for_a_rare_level():
    cases = cohort(2)
    cases.X[np.flatnonzero(cases.X[:, 1] == 2)[3:], 1] = 0
    coefficients = {"age": 0.1, "marker": 0.1, "ward": {"south": -1, "west": 2}}
    old = {"kind": "equation", "intercept": -1, "coefficients": coefficients}
    fit, content = fitted(cases, {"kind": "updated", "parent": "old"}, old=old)
    age, _, west, _ = (term.weights[0] for term in fit.classifier_.formula_.terms)
    assert fit.classifier_.update_["name"] == "refit" and age == pytest.approx(1, abs=0.3)
    assert west == pytest.approx(2 * fit.classifier_.slope_)
    assert SavedModel(content).run(cases.X)[0] == pytest.approx(
        fit.predict_proba(cases.X), abs=1e-6
    )


def test_a_parent_that_does_not_suit_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    _, updating = saved_parent(tmp_path, {"kind": "cox"}, timed=True)
    cases = cohort(1, timed=True)
    for message, wrong in {
        "horizon of 2": replace(cases, follow_up=replace(cases.follow_up, horizon=2.0)),
        "no follow-up": cohort(1),
        "another outcome": replace(cases, classes=["yes", "no"]),
        "reads the column 'age'": replace(cases, features=["years", *NAMES[1:]]),
        "has not met": replace(cases, levels=[None, ["N", "S", "W"], None]),
    }.items():
        with pytest.raises(RoughdxError, match=message):
            fitted(wrong, updating)
    for message, wrong in {
        "would be lost": {"parent": "data/../models/s/m.onnx"},
        "no file": {"parent": "absent.onnx"},
        "another hash": {"sha256": "0"},
        "not of the kind equation": {"parent": "no_skill"},
        "does not apply": {"columns": ["age"]},
    }.items():
        with pytest.raises(RoughdxError, match=message):
            fitted(cases, updating | wrong)


def test_the_guide_goes_from_new_patients_to_an_updated_calculator(tmp_path):
    guide = (ROOT / "docs/after-the-paper.md").read_text()
    columns = clinic_table.AGE, "smoker", "patient", "dx"
    clinic_table.table().select(columns).write_csv(tmp_path / "old.csv")
    new = clinic_table.table(700, seed=1).select(columns).head(660)
    is_kept = (pl.col("dx") == "ill") | (pl.int_range(pl.len()) % 3 == 0)  # Tripled odds.
    new.filter(is_kept).write_csv(tmp_path / "new.csv")
    here, first, second = (Project(tmp_path / name) for name in ("", "first", "second"))
    quick = {"evaluation": {"folds": 3, "repeats": 1}}
    first.folder.mkdir()
    data = {"path": "../old.csv", "label": "dx", "positive": "ill"}
    studies = {"clinic": {"data": data}}
    first.write_params(quick | {"models": {"logistic": {"kind": "logistic"}}, "studies": studies})
    first.run()
    said = ""
    for language, block in re.findall(r"```(\w+)\n(.*?)```", guide, re.DOTALL):
        if language == "yaml":
            params = YAML(typ="safe").load(second / "params.yaml")
            ((study, settings),) = params["studies"].items()
            settings.pop("models", None)
            second.write_params(params | quick | YAML(typ="safe").load(block))
        for command in map(shlex.split, block.splitlines() if language == "sh" else ()):
            if command[0] == "cd":
                here = Project(here / command[1])
            else:
                said += here.call(*command)
    assert "drifted" in said and "probability_ill" in said
    parent = (second / "data/raw/logistic.onnx").read_bytes()
    assert parent == (first / "models/clinic/logistic.onnx").read_bytes()
    saved = SavedModel.load(second / f"models/{study}/updated.onnx")
    recorded = saved.about.provenance["step"]["sources"]["parent/updated"]["sha256"]
    assert recorded == sha256(parent).hexdigest()
    assert recorded in (second / "reports/provenance.json").read_text()
    (methods,), (calculator,) = (
        list((second / "reports").rglob(name)) for name in ("methods.txt", "calculator.html")
    )
    assert "the test chose a new intercept" in methods.read_text()
    assert "Updated model" in calculator.read_text()
    second.call("roughdx", "verify")
