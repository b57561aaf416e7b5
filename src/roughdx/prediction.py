"""Predict new cases with a saved model."""

from typing import Any

import numpy as np
import polars as pl

from roughdx.candidates import members
from roughdx.config import check_data, plain
from roughdx.evaluation.fitting import fitting
from roughdx.evaluation.predictions import steady
from roughdx.recipes import ranges_in
from roughdx.saved_model import SavedModel
from roughdx.tables.cases import Cases
from roughdx.tables.new_cases import NewCases, read_new
from roughdx.tables.spec import Data

# These say what a study's columns mean. How its file was saved says nothing about another file.
CARRIED = ("label", "id", "columns", "missing")


def data_spec(model: SavedModel, path: str, given: dict[str, Any]) -> Data:
    (cleaning,) = model.provenance["upstream"].values()
    carried = {key: value for key, value in plain(cleaning["params"]).items() if key in CARRIED}
    if model.id:
        carried["id"] = model.id
    return check_data({"path": path} | carried | given)


def require_ranges(model: SavedModel, cases: Cases) -> None:
    for one in members(plain(model.provenance["step"]["params"])).values():
        ranges_in(cases, one.get("ranges", {}))


def predict(model: SavedModel, spec: Data) -> pl.DataFrame:
    new = read_new(spec, model.features, model.levels)
    rows = np.arange(1, len(new.X) + 1)
    require_ranges(model, Cases(new.X, rows, rows, rows, model.features, model.levels, []))
    with fitting(spec.path, "prediction for"):
        scores = steady(model.estimator.predict_proba(new.X))
    threshold = getattr(model.estimator, "threshold_", None)
    called = scores.argmax(axis=1) if threshold is None else (scores[:, 1] >= threshold).astype(int)
    columns: dict[str, Any] = {
        "predicted": np.array(model.classes)[called],
        **{f"probability_{name}": one for name, one in zip(model.classes, scores.T, strict=True)},
        **({} if threshold is None else {"threshold": threshold}),
        **_flags(model, new),
    }
    first: dict[str, Any] = {"row": rows}
    if new.ids is not None:
        first[str(spec.id) if spec.id not in first | columns else "id"] = new.ids
    return pl.DataFrame(first | columns)


def _flags(model: SavedModel, new: NewCases) -> dict[str, Any]:
    outside = (model.lowest > new.X) | (model.highest < new.X) | new.unseen
    names = np.array(model.features)
    return {
        "out_of_range": outside.any(axis=1),
        "out_of_range_columns": pl.Series(
            ["; ".join(names[at]) or None for at in outside], dtype=pl.String
        ),
        "missing_values": (np.isnan(new.X) & ~new.unseen).sum(axis=1),
    }
