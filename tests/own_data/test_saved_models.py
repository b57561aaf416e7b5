"""A saved model is plain ONNX, and predicts as the fitted estimator does."""

import json
import pickle
from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pytest
from project import ROOT
from studies import made_up, settings_of

from roughdx.errors import RoughdxError
from roughdx.models.catalog import KINDS
from roughdx.models.saved import SavedModel
from roughdx.models.saving import model_file
from roughdx.models.training import ThresholdTarget


def mixed_cases(classes, seed=0):
    """A number with gaps, a category with gaps, noise, a constant and the top of a range."""
    rng, y = np.random.default_rng(seed), np.arange(90) % classes
    first, noise = y + rng.normal(0, 0.3, 90), rng.normal(size=90)
    X = np.c_[first, (y + (rng.random(90) < 0.1)) % 3, noise, np.ones(90), noise + rng.random(90)]
    X[::11, :2] = X[::7, 2] = X[::5, 4] = np.nan
    return replace(made_up(X, y), levels=[None, ["a", "b", "c"], None, None, None])


def fitted_and_saved(cases, demand=None, **own):
    training = replace(settings_of("m", **own), demand=demand or ThresholdTarget())
    fitted = training.build(cases, "all").fit(cases.X, cases.y, cases.groups)
    return fitted, model_file(
        fitted, training.model, cases, {"step": {"params": training.model.keys}}
    )


def plainly(content, X):
    return onnxruntime.InferenceSession(content).run(["probabilities", "predicted"], {"cases": X})


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "own",
    [
        *(
            {"kind": name}
            for name, kind in KINDS.items()
            if kind.is_saved and name not in ("score", "cox", "equation", "updated")
        ),
        *(
            {"kind": name, "trainer": "calibrated"}
            for name, kind in KINDS.items()
            if "trainer" in kind.keys
        ),
        {
            "kind": "rough_neuron",
            "trainer": "calibrated",
            "links": "inhibitory",
            "ranges": {"2": "4"},
        },
        {"kind": "bp", "inputs": "reduct"},
        {"kind": "svm", "c": [0.1, 10]},
        {"kind": "rough_neuron", "links": "inhibitory", "ranges": {"2": "4"}},
        {"kind": "rule_network", "pruning": "entropy"},
    ],
    ids=str,
)
def test_every_kind_runs_under_plain_onnxruntime(own, classes):
    cases = mixed_cases(classes := 2 if own["kind"] == "points" else classes)
    fitted, content = fitted_and_saved(cases, **own)
    assert fitted.score(cases.X, cases.y) > 0.8 or own["kind"] == "no_skill"
    onnx.checker.check_model(content, full_check=True)
    far = mixed_cases(classes, seed=1).X * [30, 1, 30, 30, 30]
    X = np.vstack([cases.X, mixed_cases(classes, seed=2).X, far, np.full(5, np.nan)])
    probabilities, predicted = plainly(content, X)
    assert probabilities == pytest.approx(fitted.predict_proba(X), abs=1e-6)
    assert predicted.tolist() == probabilities.argmax(axis=1).tolist()
    assert b"sklearn" not in content and b"Classifier" not in content


@pytest.mark.parametrize(
    "kind", ["bp", "union_core", "rule_network", "hidden_reduct", "rough_neuron"]
)
def test_a_calibrated_hidden_layer_and_a_skewed_column_are_saved(kind):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 3))
    cases = made_up(np.c_[X[:, :2], np.exp(2 * X[:, 2])], (X[:, 0] * X[:, 1] > 0) * 1)
    cases.X[::9, 2] = np.nan
    fitted, content = fitted_and_saved(cases, kind=kind, trainer="calibrated")
    assert fitted.classifier_.robust_.roots[2]
    assert kind == "rule_network" or any(one.wiring.hidden for one in fitted.classifier_.members_)
    X = np.vstack([cases.X, -cases.X])
    assert plainly(content, X)[0] == pytest.approx(fitted.predict_proba(X), abs=1e-6)


@pytest.mark.parametrize("kind", ["boosting", "random_forest", "binned_bayes", "rule_network"])
def test_a_model_that_found_nothing_to_split_is_saved(kind):
    cases = made_up(np.ones((30, 2)), (np.arange(30) < 10) * 1)
    fitted, content = fitted_and_saved(cases, kind=kind)
    assert plainly(content, cases.X)[0] == pytest.approx(fitted.predict_proba(cases.X), abs=1e-6)


def test_the_threshold_and_the_columns_are_in_the_file():
    cases = mixed_cases(2)
    fitted, content = fitted_and_saved(cases, ThresholdTarget(sensitivity=0.6), kind="naive_bayes")
    entries = {
        one.key: json.loads(one.value) for one in onnx.load_from_string(content).metadata_props
    }
    assert (entries["columns"], entries["levels"]) == (cases.features, cases.levels)
    assert entries["threshold"] == fitted.threshold_
    probabilities, predicted = plainly(content, cases.X)
    assert predicted.tolist() == (probabilities[:, 1] >= fitted.threshold_).tolist()
    assert predicted.tolist() != probabilities.argmax(axis=1).tolist()


class Intruder:
    def __reduce__(self):
        return print, ("ran",)


def test_a_damaged_or_foreign_file_is_refused_and_runs_nothing(tmp_path, capfd):
    whole = fitted_and_saved(mixed_cases(2), kind="boosting")[1]
    old = (ROOT / "tests/formats/1/boosting.skops").read_bytes()
    flipped = [
        whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]
        for at in range(0, len(whole), len(whole) // 60)
    ]
    for content in (
        b"",
        pickle.dumps(Intruder()),
        whole[:-9],
        old[:-99],
        old[:500] + old[600:],
        *flipped,
    ):
        (tmp_path / "m").write_bytes(content)
        with pytest.raises(RoughdxError, match="damaged"):
            SavedModel.load(tmp_path / "m")
    assert capfd.readouterr() == ("", "")


def test_a_newer_format_is_refused_by_name(tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr("roughdx.models.metadata.FORMAT", 99)
        (tmp_path / "m").write_bytes(fitted_and_saved(mixed_cases(2), kind="logistic")[1])
    with pytest.raises(RoughdxError, match="format 99: upgrade"):
        SavedModel.load(tmp_path / "m")
