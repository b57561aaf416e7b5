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
