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
CARRIED = ("label", "id", "columns", "ignore")
MOST_MISSING = 0.5
NO_CALL = "most of what the model relies on is missing"


def data_spec(model: SavedModel, path: str, given: dict[str, Any]) -> Data:
    carried = {key: value for key, value in model.cleaning.items() if key in CARRIED}
    if model.id:
        carried["id"] = model.id
    return check_data({"path": path} | carried | given)


def require_ranges(model: SavedModel, cases: Cases) -> None:
    for one in members(plain(model.provenance["step"]["params"])).values():
        ranges_in(cases, one.get("ranges", {}))


def predict(model: SavedModel, spec: Data) -> pl.DataFrame:
    new = read_new(spec, model.schema)
    rows = np.arange(1, len(new.X) + 1)
    require_ranges(model, Cases(new.X, rows, rows, rows, model.features, model.levels, []))
    with fitting(spec.path, "prediction for"):
        scores = steady(model.estimator.predict_proba(new.X))
    threshold = getattr(model.estimator, "threshold_", None)
    called = scores.argmax(axis=1) if threshold is None else (scores[:, 1] >= threshold).astype(int)
    withheld = pl.Series(np.isnan(new.X) @ model.reliance > MOST_MISSING + 1e-9)
    columns: dict[str, Any] = {
        "predicted": pl.Series(np.array(model.classes)[called]).set(withheld, None),
        **{
            f"probability_{name}": pl.Series(one).set(withheld, None)
            for name, one in zip(model.classes, scores.T, strict=True)
        },
        **({} if threshold is None else {"threshold": threshold}),
        **_flags(model, new),
        "no_call": pl.Series([None], dtype=pl.String)
        .new_from_index(0, len(rows))
        .set(withheld, NO_CALL),
    }
    first: dict[str, Any] = {"row": rows}
    if new.ids is not None:
        first[str(spec.id) if spec.id not in first | columns else "id"] = new.ids
    return pl.DataFrame(first | columns)


def _flags(model: SavedModel, new: NewCases) -> dict[str, Any]:
    outside = (model.lowest > new.X) | (model.highest < new.X) | new.unseen
    missing = np.isnan(new.X) & ~new.unseen
    return {
        "out_of_range": outside.any(axis=1),
        "out_of_range_columns": _named(outside, model.features),
        "missing_values": missing.sum(axis=1),
        "missing_columns": _named(missing, model.features),
    }


def _named(cells: np.ndarray, features: list[str]) -> pl.Series:
    """For each row, the names of its marked cells."""
    names = (
        pl.when(pl.Series(one)).then(pl.lit(name))
        for name, one in zip(features, cells.T, strict=True)
    )
    return pl.select(
        pl.concat_str(names, separator="; ", ignore_nulls=True).replace("", None)
    ).to_series()
