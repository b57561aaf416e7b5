"""What users stored with a release must open whole in every later one.

Each numbered folder holds files as that format wrote them, from the public Wisconsin records.
They are never edited: a new format gets a new folder.
"""

import json
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from roughdx import saved_model
from roughdx.config import load_params
from roughdx.prediction import data_spec, predict
from roughdx.provenance import ledger
from roughdx.provenance.trace import trace

HERE = Path(__file__).parent


def test_the_current_formats_have_samples():
    assert (HERE / f"{ledger.FORMAT}/provenance.json").exists()
    assert (HERE / f"{saved_model.FORMAT}/auto.skops").exists()


@pytest.mark.parametrize("path", sorted(HERE.glob("*/*.skops")), ids=lambda path: path.stem)
def test_a_saved_model_predicts_what_it_did(path):
    model = saved_model.SavedModel.load(path)
    made = predict(model, data_spec(model, str(path.with_name("cases.csv")), {}))
    then = pl.DataFrame(json.loads(path.with_name("predicted.json").read_text())[path.stem])
    assert_frame_equal(made[then.columns], then, check_dtypes=False, abs_tol=1e-6)


@pytest.mark.parametrize("path", sorted(HERE.glob("*/provenance.json")))
def test_provenance_gives_its_metrics_and_traces(path):
    saved = ledger.Ledger.load(path)
    assert saved.metrics() == json.loads(path.with_name("metrics.json").read_text())
    assert all(trace(saved, fact)["sources"] for fact in saved.facts.values())


@pytest.mark.parametrize("path", sorted(HERE.glob("*/params.yaml")))
def test_params_are_still_accepted(path):
    assert load_params(path).model("rs_ga_bp")["ga.population"] == 50
