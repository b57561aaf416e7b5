"""An existing score, subgroups, sites and `compare`, on one made-up table of four hospitals."""

import json
import re

import numpy as np
import polars as pl
import pytest
from pages import opened, visit
from project import Project
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score
from studies import made_up, settings_of

from roughdx.config.params import check_params
from roughdx.data.tables.clean import clean
from roughdx.data.tables.subgroups import Subgroups, read_subgroups
from roughdx.errors import RoughdxError
from roughdx.evaluation.splits import by_site, each_split
from roughdx.models.predicting import scored
from roughdx.models.saved import SavedModel
from roughdx.models.saving import model_file
from roughdx.provenance.ledger import Ledger


def table():
    """The marker works only for women, the west has more disease, and `risk` knows the marker."""
    rng, count = np.random.default_rng(0), 800
    site = rng.choice([11, 12, 13, 14], count, p=[0.33, 0.33, 0.33, 0.01])
    sex, marker = rng.choice(["f", "m"], count), rng.normal(size=count).round(2)
    risk = expit(2.5 * marker * (sex == "f") - 1.5 + 0.1 * rng.normal(size=count))
    ill = rng.random(count) < expit(logit(risk) + 1.5 * (site == 13))
    columns = {"site": site, "sex": sex, "age": rng.integers(20, 90, count), "marker": marker}
    return pl.DataFrame(columns | {"risk": risk.round(4), "dx": np.where(ill, "yes", "no")})


def params(**study):
    data = {"path": "data/raw/cases.csv", "label": "dx", "positive": "yes", "ignore": ["sex"]}
    models = {
        "bp": {"kind": "bp", "columns": ["marker", "age"]},
        "logistic": {"kind": "logistic", "columns": ["marker", "age"]},
        "current": {"kind": "score", "column": "risk"},
    }
    asked = {"reference": "current", "subgroups": ["sex", "age"], "site": "site"}
    asked["threshold"] = {"sensitivity": 0.9, "models": ["current"]}
    design = {"evaluation": {"folds": 5, "repeats": 2}, "tuning": {"folds": 3}}
    return design | {"models": models, "studies": {"s": {"data": data} | asked | study}}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    made = Project.make(tmp_path_factory.mktemp("hospitals"), params())
    table().write_csv(made / "data/raw/cases.csv")
    made.run()
    return made


@pytest.fixture(scope="module")
def facts(project):
    loaded = Ledger.load(project / "reports/provenance.json").facts
    return {id.removeprefix("s."): fact.value for id, fact in loaded.items()}


def test_an_existing_score_can_beat_our_models(project, facts):
    assert facts["leader.recommended"] == "current"
    assert facts["logistic.gain.verdict"] == facts["bp.gain.verdict"] == "clearly worse"
    assert facts["bp.gain.brier_high"] < 0
    assert facts["bp.gain.benefit"] < 0
    share = (table()["dx"] == "yes").mean()
    assert project.metrics()["s"]["no_skill"]["brier"] == pytest.approx(share * (1 - share), 0.01)


def test_a_subgroup_needs_no_predictor_and_shows_for_whom_a_model_fails(project, facts):
    women, men = (f"logistic.subgroup.1.{at}" for at in (1, 2))
    assert (facts[f"{women}.group"], facts[f"{men}.group"]) == ("f", "m")
    assert facts[f"{men}.auc_high"] < facts[f"{women}.auc_low"]
    rows = np.flatnonzero(table()["sex"] == "m") + 1
    made = pl.read_csv(project / "reports/s/predictions.csv").filter(model="logistic")
    parts = made.filter(pl.col("row").is_in(rows.tolist())).partition_by("repeat")
    areas = [roc_auc_score(part["truth"] == "yes", part["score_yes"]) for part in parts]
    assert facts[f"{men}.auc"] == pytest.approx(np.mean(areas))
    traced = json.loads(project.call("roughdx", "trace", f"s.{men}.auc", "--rows", "--json"))
    assert {row for group in traced["rows"] for row in group["rows"]} == set(rows)


def test_a_site_left_out_shows_its_own_calibration_and_a_small_one_is_only_named(facts):
    assert facts["data.features"] == 3
    assert facts["current.site.1.3.intercept_low"] > 0.5 > facts["current.site.1.1.intercept_high"]
    assert (facts["data.site.1.4.group"], facts["data.site.1.4.scored"]) == ("14", "no")
    assert "current.site.1.4.auc" not in facts
    spread = "current.site.spread."
    assert facts[spread + "next_intercept_high"] > facts[spread + "intercept_high"]


def test_the_first_screen_and_predict_describe_the_same_calls(browser, project, facts):
    page, found = opened(browser, project), f"{facts['current.threshold.sensitivity']:.1%}"
    assert facts["current.sensitivity"] < 0.7
    assert re.search(f"At its threshold.* sensitivity {found}", page.inner_text("#summary"))
    assert "It is the reference, and no other useful model" in page.inner_text("#summary")
    visit(page, "s")
    assert "A new site" in page.inner_text("#s-site_sizes")
    assert "undefined" in page.inner_text("#s-confusion")
    assert page.faults == []
    said = project.call("roughdx", "predict", "data/raw/cases.csv", "--model", "current")
    assert re.search(f"At its threshold.* sensitivity {found}", said)


def test_verify_recomputes_it_all(project):
    assert "have the raw file's site" in project.call("roughdx", "verify")


def test_compare_tells_a_crippled_model_from_another_seed_without_the_data(project, tmp_path):
    before = params(subgroups=[], site=None)
    before["studies"]["s"]["data"]["ignore"] += ["site"]
    changed = project.copy(tmp_path / "changed")
    (changed / ".gitignore").write_text("*\n!reports/\n!reports/provenance.json\n")
    changed.commit()
    before["models"]["logistic"]["columns"] = ["age"]
    before["models"]["bp"]["seed"] = 5
    changed.write_params(before)
    assert "OUT OF DATE" in changed.call("roughdx", "compare", "HEAD")
    (changed / ".git").rename(tmp_path / "git")  # So that the run does not hand the table to DVC.
    changed.run()
    (tmp_path / "git").rename(changed / ".git")
    changed.commit()
    changed.call("git", "clone", "--quiet", ".", tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    found = json.loads(clone.call("roughdx", "compare", "HEAD~", "--json"))["s"]
    assert found["logistic"]["verdict"] == "worse"
    assert found["bp"]["verdict"] in ("equivalent", "unclear")
    assert found["current"]["verdict"] == "identical"
    text = clone.call("roughdx", "compare", "HEAD", "HEAD~", "--md")
    assert '- `models.logistic.columns: ["age"] -> ["marker", "age"]`' in text
    assert "| better" in text
    for old, new, reason in (
        ('"splits.csv": "', '"splits.csv": "0', "folds"),
        ('"sha256": "', '"sha256": "0', "data"),
    ):
        clone.edit("reports/provenance.json", old, new)
        found = json.loads(clone.call("roughdx", "compare", "HEAD", "--json"))["s"]["bp"]
        assert (found["verdict"], found["reason"]) == ("not comparable", f"the {reason} differ")
    assert "nowhere" in clone.call("roughdx", "compare", "nowhere", fails=True)


def test_a_patient_seen_at_two_sites_is_never_on_both_sides():
    rows = np.arange(300)
    cases = made_up(np.zeros((300, 1)), rows % 2, np.where(rows < 200, rows % 150, rows))
    splits = list(each_split(by_site(cases, Subgroups("site", list("abc"), rows // 100)), cases))
    assert [len(split.train) for split in splits] == [150, 150, 200]
    for split in splits:
        assert not set(cases.groups[split.train]) & set(cases.groups[split.test])


@pytest.mark.parametrize(("column", "said"), [("nurse", "too many groups"), ("Sexx", "no column")])
def test_a_column_that_gives_no_groups_is_refused(tmp_path, column, said):
    table().with_columns(nurse=pl.format("n{}", pl.int_range(800))).write_csv(tmp_path / "t.csv")
    data = (
        check_params(params())
        .studies["s"]
        .data.model_copy(update={"path": str(tmp_path / "t.csv")})
    )
    with pytest.raises(RoughdxError, match=said):
        read_subgroups(data, [column], clean(data)[0], "subgroups")


@pytest.mark.parametrize(
    ("shape", "scale"), [(expit, "logit"), (np.exp, "log"), (np.negative, "linear")]
)
def test_a_score_is_calibrated_on_its_own_scale_and_saved(tmp_path, shape, scale):
    rng = np.random.default_rng(0)
    odds = rng.normal(0, 3, 2000)
    cases = made_up(np.c_[odds**2, shape(odds)], (rng.random(2000) < expit(odds)) * 1)
    training = settings_of("current", kind="score", column="1")
    fitted = training.build(cases, "all").fit(cases.X, cases.y)
    assert fitted.classifier_.scale_name_ == scale
    assert fitted.predict_proba(cases.X)[:, 1] == pytest.approx(expit(odds), abs=0.04)
    (tmp_path / "m.onnx").write_bytes(
        model_file(
            fitted, training.model, cases, {"step": {"id": "s/train/cv.current", "params": {}}}
        )
    )
    new = np.array([[0, 0], [1, 1], [2, -5], [3, 0.3], [4, 99]], dtype=float)
    saved = scored(SavedModel.load(tmp_path / "m.onnx"), new, np.arange(5))[0]
    assert saved == pytest.approx(fitted.predict_proba(new), abs=1e-6)


def test_a_reduct_is_chosen_among_a_models_own_columns():
    X = np.random.default_rng(0).normal(size=(300, 4))
    cases = made_up(X, (X[:, 0] + X[:, 3] > 0) * 1)
    own = {"inputs": "reduct", "search": "approximate", "columns": ["3", "2"]}
    fitted = settings_of("logistic", **own).build(cases, "all").fit(X, cases.y, cases.groups)
    assert {3} <= set(fitted.preparer_.columns_) <= {2, 3}


def test_a_score_of_one_column_draws_no_caution_for_resting_on_it(project):
    ledger = (project / "reports/provenance.json").read_text()
    assert ".current.importance" in ledger and ".current.dominance" not in ledger
