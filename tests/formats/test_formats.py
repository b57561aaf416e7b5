"""What users stored with a release must open whole in every later one.

Each numbered folder holds files as that format wrote them, from public or made-up records.
They are never edited: a new format gets a new folder.
"""

import json
import sys
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from project import Project

from roughdx.config.params import load_params
from roughdx.models import saved as saved_model
from roughdx.models.predicting import data_spec, predict
from roughdx.provenance import ledger
from roughdx.provenance.summaries import headline_metrics
from roughdx.provenance.trace import trace

HERE = Path(__file__).parent


def test_the_current_formats_have_samples():
    assert (HERE / f"{ledger.FORMAT}/provenance.json").exists()
    assert (HERE / f"{saved_model.FORMAT}/auto.onnx").exists()


@pytest.mark.parametrize(
    "path",
    sorted([*HERE.glob("*/*.skops"), *HERE.glob("*/*.onnx")]),
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_a_saved_model_predicts_what_it_did(path):
    model = saved_model.SavedModel.load(path)
    made = predict(model, data_spec(model, str(path.with_name("cases.csv")), {}))
    then = pl.DataFrame(json.loads(path.with_name("predicted.json").read_text())[path.stem])
    assert_frame_equal(made[then.columns], then, check_dtypes=False, abs_tol=1e-6)


def test_an_old_model_opens_without_any_of_its_classes():
    script = (
        "import sys, pathlib; from roughdx.models.saved import SavedModel;"
        "[SavedModel.load(path) for path in pathlib.Path(sys.argv[1]).glob('*/*.skops')];"
        "print(*sys.modules)"
    )
    loaded = Project(HERE).call(sys.executable, "-c", script, HERE).split()
    assert "onnxruntime" in loaded
    assert not {"sklearn", "skops", "numba"} & set(loaded)


def test_an_old_ledger_serves_trace_since(study, tmp_path):
    project = study.copy(tmp_path / "study", without=("results", "models", "logs"))
    now = (project / "reports/provenance.json").read_bytes()
    old = ledger.Ledger.load(HERE / "1/provenance.json")
    (project / "reports/provenance.json").write_text(old.text().replace("logistic_tuned", "svm"))
    project.commit()
    (project / "reports/provenance.json").write_bytes(now)
    id = "wisconsin.svm.auc"
    moved = json.loads(project.call("roughdx", "trace", id, "--since", "HEAD", "--json"))["since"]
    assert moved["old"] == old.facts["wisconsin.logistic_tuned.auc"].value
    assert "code" in {change["kind"] for change in moved["changes"]}


@pytest.mark.parametrize("path", sorted(HERE.glob("*/provenance.json")))
def test_provenance_gives_its_metrics_and_traces(path):
    saved = ledger.Ledger.load(path)
    assert headline_metrics(saved) == json.loads(path.with_name("metrics.json").read_text())
    assert all(trace(saved, fact)["sources"] for fact in saved.facts.values())


@pytest.mark.parametrize("path", sorted(HERE.glob("*/params.yaml")))
def test_params_are_still_accepted(path):
    assert load_params(path).known["rs_ga_bp"].keys["ga.population"] == 50


def test_a_released_bundle_verifies_and_traces():
    folder = Project(HERE / "2")
    assert "The bundle agrees with itself" in folder.call("roughdx", "verify", "audit.zip")
    traced = folder.call("roughdx", "trace", "wisconsin.logistic.auc", "audit.zip")
    assert traced.startswith("wisconsin.logistic.auc = 0.994")
