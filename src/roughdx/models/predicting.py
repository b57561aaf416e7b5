"""Predict new cases with a saved model."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import polars as pl

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.coding import allowed
from roughdx.data.tables.new_cases import NewCases, Schema, read_new
from roughdx.data.tables.spec import Data, check_data
from roughdx.errors import RoughdxError
from roughdx.models.explaining import contributions
from roughdx.models.saved import About, SavedModel
from roughdx.settings import plain

# These say what a study's columns mean. How its file was saved says nothing about another file.
CARRIED = ("label", "id", "columns", "ignore")
MOST_MISSING = 0.5
MOST_EXPLAINED = 10_000
# The share of refits that lies beyond each end of a patient's range.
TAIL = 0.025
NO_CALL = "most of what the model relies on is missing"
NO_LOGARITHM = "{} is 0 or less, so it has no logarithm"


def data_spec(model: SavedModel, path: str, given: dict[str, Any]) -> Data:
    (cleaning,) = model.about.provenance["upstream"].values()
    carried = {key: value for key, value in plain(cleaning["params"]).items() if key in CARRIED}
    if model.about.id:
        carried["id"] = model.about.id
    return check_data({"path": path} | carried | given)


def model_name(about: About) -> str:
    """Its name in the study, from the step that fitted it: `<study>/<rule>/cv.<name>`."""
    return about.provenance["step"]["id"].rpartition(".")[2]


def scored(model: SavedModel, X: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`SavedModel.run`, for the data rows `rows`, with a message for any that it cannot take."""
    _require_ranges(model.about, X, rows)
    probabilities, predicted = model.run(X)
    for row in rows[~np.isfinite(probabilities).all(axis=1)][:1]:
        raise RoughdxError(f"The model gives no probability for data row {row}. Check its values.")
    return probabilities, predicted


def _require_ranges(about: About, X: np.ndarray, rows: np.ndarray) -> None:
    named = plain(about.provenance["step"]["params"]).get("ranges", [])
    cases = Cases(X, rows, rows, rows, about.schema.features, about.schema.levels, about.classes)
    for candidate in named if isinstance(named, list) else [named]:
        cases.ranges(candidate)


def predict(
    model: SavedModel, spec: Data, refits: Callable[[], Iterable[SavedModel]] | None = None
) -> pl.DataFrame:
    """With `refits`, which may give none, the predictions are explained."""
    about = model.about
    new = read_new(spec, about.schema)
    rows = np.arange(1, len(new.X) + 1)
    possible = np.where(new.impossible, np.nan, new.X) if new.impossible.any() else new.X
    scores, called = scored(model, possible, rows)
    rare = _rare_cells(about, new.X)
    logged = [about.schema.features.index(name) for name in about.logged]
    no_logarithm = (new.X[:, logged] <= 0) & ~new.impossible[:, logged]
    is_impossible = new.impossible.any(axis=1) | no_logarithm.any(axis=1)
    lacking = lacks_most(about, new.X) & ~is_impossible
    withheld = pl.Series(lacking | is_impossible)
    reasons = [not_possible(about.schema, name) for name in about.schema.features]
    reasons += map(NO_LOGARITHM.format, about.logged)
    columns: dict[str, Any] = {
        "predicted": pl.Series(about.classes).gather(called).set(withheld, None),
        **{
            f"probability_{name}": pl.Series(one).set(withheld, None)
            for name, one in zip(about.classes, scores.T, strict=True)
        },
        **({} if about.threshold is None else {"threshold": about.threshold}),
        **_flags(about.schema, new, rare),
        "unusual_columns": _named(_unusual_cells(about, new.X), about.schema.features),
        "no_call": _named(np.c_[lacking, new.impossible, no_logarithm], [NO_CALL, *reasons]),
        "replaced": _replaced(about.schema, new, rare),
    }
    if refits:
        if len(rows) > MOST_EXPLAINED:
            raise RoughdxError(
                f"--explain takes at most {MOST_EXPLAINED:,} rows, and {spec.path} has "
                f"{len(rows):,}. Divide the file, or leave the option out."
            )
        explained = _explained(model, possible, called, refits())
        columns |= {key: pl.Series(one).set(withheld, None) for key, one in explained.items()}
    columns["model"] = model_name(about)
    first: dict[str, Any] = {"row": rows}
    if new.ids is not None:
        first[str(spec.id) if spec.id not in first | columns else "id"] = new.ids
    return pl.DataFrame(first | columns)


def not_possible(schema: Schema, name: str, heading: str | None = None) -> str:
    """Why a row with an impossible value of this attribute gets no call, or "" if none can be."""
    reading = schema.conventions.of(name)
    if not reading.has_limits:
        return ""
    return f"{heading or name} is outside its possible values ({allowed(reading)})"


def lacks_most(about: About, X: np.ndarray) -> np.ndarray:
    """Mark the rows in which most of what the model relies on is unknown."""
    unknown = np.isnan(X) | _rare_cells(about, X)
    lacking = np.asarray(unknown.any(axis=1))
    lacking[lacking] = unknown[lacking] @ about.reliance > MOST_MISSING + 1e-9
    return lacking


def _explained(
    model: SavedModel, X: np.ndarray, called: np.ndarray, refits: Iterable[SavedModel]
) -> dict[str, Any]:
    """Of the positive class's probability or, with more than two classes, of the one called."""
    about = model.about
    labels = np.ones_like(called) if len(about.classes) == 2 else called
    parts = contributions(lambda rows: model.run(rows)[0], X, labels, about.typical, about.read)
    columns = {"explained": np.array(about.classes)[labels]}
    if again := [one.run(X) for one in refits]:
        risks = [scores[np.arange(len(X)), labels] for scores, _ in again]
        low, high = np.quantile(risks, [TAIL, 1 - TAIL], axis=0, method="weibull")
        others = np.mean([calls != called for _, calls in again], axis=0)
        columns |= {"risk_low": low, "risk_high": high, "would_flip": others > TAIL}
    columns["baseline"] = model.run(about.typical[None])[0][0, labels]
    named = zip(about.schema.features, parts.T.round(12) + 0, strict=True)
    return columns | {f"contribution_{name}": part for name, part in named}


def _rare_cells(about: About, X: np.ndarray) -> np.ndarray:
    rare = np.zeros_like(X, dtype=bool)
    for name, values in about.rare.items():
        place = about.schema.features.index(name)
        if about.schema.levels[place]:
            rare[:, place] = np.isin(X[:, place], values)
        else:  # All but a few patients had the typical number, so the model reads no other.
            rare[:, place] = ~np.isnan(X[:, place]) & (X[:, place] != about.typical[place])
    return rare


def _unusual_cells(about: About, X: np.ndarray) -> np.ndarray:
    unusual = np.zeros_like(X, dtype=bool)
    for place, name in enumerate(about.schema.features):
        if ends := about.usual.get(name):
            unusual[:, place] = (X[:, place] < ends[0]) | (X[:, place] > ends[1])
    return unusual


def _replaced(schema: Schema, new: NewCases, rare: np.ndarray) -> pl.Series:
    """For each row, every cell that the model did not use as it was typed."""
    remarks = [pl.lit(cells) for cells in new.replaced.values()]
    for place in np.flatnonzero(rare.any(axis=0)):
        name, levels, values = schema.features[place], schema.levels[place], new.X[:, place]
        for value in np.unique(values[rare[:, place]]):
            shown = levels[int(value)] if levels else f"{value:g}"
            remark = f"{name}: {shown} was too rare in the study, read as missing"
            remarks.append(pl.when(pl.Series(values == value)).then(pl.lit(remark)))
    return _joined([pl.repeat(None, len(rare), dtype=pl.String), *remarks])


def _flags(schema: Schema, new: NewCases, rare: np.ndarray) -> dict[str, Any]:
    outside = (schema.lowest > new.X) | (schema.highest < new.X) | new.unseen | rare
    missing = np.isnan(new.X) & ~new.unseen
    return {
        "out_of_range": outside.any(axis=1),
        "out_of_range_columns": _named(outside, schema.features),
        "missing_values": missing.sum(axis=1),
        "missing_columns": _named(missing, schema.features),
    }


def _named(cells: np.ndarray, names: list[str]) -> pl.Series:
    """For each row, the names of its marked cells."""
    rows = np.flatnonzero(cells.any(axis=1))
    named = pl.repeat(None, len(cells), dtype=pl.String, eager=True)
    if not len(rows):
        return named
    marked = ((name, column[rows]) for name, column in zip(names, cells.T, strict=True))
    texts = (pl.when(pl.Series(has)).then(pl.lit(name)) for name, has in marked if has.any())
    return named.scatter(rows, _joined(texts))


def _joined(texts: Iterable[pl.Expr]) -> pl.Series:
    joined = pl.concat_str(texts, separator="; ", ignore_nulls=True)
    return pl.select(joined.replace("", None)).to_series()
