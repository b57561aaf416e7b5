"""A team's own classifier goes through the same folds, tuning and traces."""

import json
from importlib.metadata import version

import pytest
from project import SAMPLE, Project, small
from studies import shipped

from roughdx.config.params import check_params
from roughdx.errors import RoughdxError

MODULE = """
from sklearn.neighbors import KNeighborsClassifier
import tweaks

class Mine(KNeighborsClassifier):
    def predict_proba(self, X):
        return super().predict_proba(X + tweaks.SHIFT)
"""


def model(**own):
    return check_params(small() | {"models": {"m": {"kind": "custom"} | own}}).study("wisconsin")


def test_a_local_class_is_tuned_traced_tested_outside_and_never_stale(tmp_path):
    params = small(external={"path": "data/raw/later.csv", "id": False})
    params["models"] = {
        "mine": {"kind": "custom", "estimator": "ours.Mine", "settings": {"n_neighbors": [1, 9]}}
    }
    project, lines = Project.make(tmp_path, params), SAMPLE.read_text().splitlines(keepends=True)
    (project / "data/raw/cases.csv").write_text("".join(lines[:500]))
    (project / "data/raw/later.csv").write_text("".join(lines[600:]))
    (project / "ours.py").write_text(MODULE)
    (project / "tweaks.py").write_text("SHIFT = 0\n")
    project.run()
    before = project.metrics()["wisconsin"]["mine"]
    assert min(before["accuracy"], before["external"]["accuracy"]) > 0.93
    traced = json.loads(
        project.call("roughdx", "trace", "wisconsin.mine.choice.2.chosen", "--json")
    )
    assert traced["value"] >= 4
    assert "tweaks sha256" in json.dumps(traced["steps"])
    assert "cannot be saved as ONNX" in project.call(
        "roughdx", "predict", "data/raw/later.csv", fails=True
    )
    project.call("roughdx", "verify")
    project.edit("tweaks.py", "0", "2.0")
    assert "train_baseline/cv.mine" in project.jobs()
    assert project.metrics()["wisconsin"]["mine"]["accuracy"] < before["accuracy"]


PACKAGE = """
import json
from pathlib import Path
from sklearn.naive_bayes import GaussianNB

class Mine(GaussianNB):
    def predict_proba(self, X):
        return super().predict_proba(X + json.loads(Path("shift.json").read_text()))
"""


def test_a_local_package_and_its_data_reach_a_clone_and_are_never_stale(tmp_path):
    Project(tmp_path).call("roughdx", "init", "study")
    project, params = Project(tmp_path / "study"), small()
    params["studies"]["wisconsin"]["data"]["path"] = f"data/raw/{SAMPLE.name}"
    project.write_params(params | {"models": {"mine": {"kind": "custom", "estimator": "lab.Mine"}}})
    (project / "lab").mkdir()
    (project / "lab/__init__.py").write_text(PACKAGE)
    (project / "shift.json").write_text("0")
    project.run()
    before = project.metrics()["wisconsin"]["mine"]["accuracy"]
    project.call("git", "add", ".")
    tracked = set(project.call("git", "ls-files").split())
    assert {"lab/__init__.py", "shift.json.dvc"} <= tracked and "shift.json" not in tracked
    project.commit()
    project.call("git", "clone", "--quiet", ".", tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    assert "Not checked without shift.json" in clone.call("roughdx", "verify", "--committed")
    (project / "shift.json").write_text("2")
    project.run()
    assert project.metrics()["wisconsin"]["mine"]["accuracy"] < before
    project.edit("lab/__init__.py", '"shift.json"', '"SHIFT.JSON".lower()')
    assert "reads shift.json" in project.run(fails=True)


@pytest.mark.parametrize(
    ("code", "settings", "file"),
    [
        ("Path(__file__).with_suffix('.npy')", {}, "ours.npy"),
        ("Path('data') / 'tables' / 'odds.csv'", {}, "data/tables/odds.csv"),
        ("", {"weights": ["a.txt", "b.txt"]}, "b.txt"),
    ],
)
def test_a_file_that_a_model_names_is_part_of_its_version(
    tmp_path, monkeypatch, code, settings, file
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ours.py").write_text(code)
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    versions = []
    for name, text in ((file, "1"), (file, "2"), ("unrelated.csv", "3")):
        (tmp_path / name).write_text(text)
        versions.append(model(estimator="ours.Mine", settings=settings).keys["models.m.version"])
    assert versions[0] != versions[1] == versions[2]


def test_a_package_enters_the_key_by_its_version_and_a_stated_seed_stays():
    study = model(estimator="sklearn.tree.DecisionTreeClassifier", settings={"random_state": 7})
    training = study.training(study.models["m"])
    assert training.keys["models.m.version"] == f"scikit-learn {version('scikit-learn')}"
    assert training.value.build(shipped("thyroid"), "all").classifier.random_state == 7


@pytest.mark.parametrize(
    ("estimator", "settings", "said"),
    [
        ("numpy.zeros", {"shape": 1}, "not a scikit-learn classifier"),
        ("sklearn.linear_model.Ridge", {}, "not a scikit-learn classifier"),
        ("sklearn.mixture.GaussianMixture", {}, "not a scikit-learn classifier"),
        ("sklearn.svm.LinearSVC", {}, "predict_proba"),
        ("sklearn.tree.Shrub", {}, "cannot be imported"),
        ("sklearn.tree.DecisionTreeClassifier", {"deep": 3}, "does not take them.*deep"),
        ("nowhere.Model", {}, "models.m.estimator: nowhere is neither installed"),
        ("Model", {}, "models.m.estimator: should name one class"),
    ],
)
def test_anything_but_a_classifier_class_is_refused(estimator, settings, said):
    with pytest.raises(RoughdxError, match=said):
        study = model(estimator=estimator, settings=settings)
        study.training(study.models["m"]).value.build(shipped("thyroid"), "all")
