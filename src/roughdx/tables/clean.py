"""From a comma-separated file to cases, with an account of every record."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from roughdx.errors import RoughdxError, choices
from roughdx.tables.cases import Cases
from roughdx.tables.spec import Data


@dataclass(frozen=True)
class Account:
    """`flags` has a line for each data row of the file: `row`, and a Boolean for each remark."""

    flags: pl.DataFrame


def clean(spec: Data) -> tuple[Cases, Account]:
    path = Path(spec.path)
    try:
        table = pl.read_csv(
            path.read_bytes(),
            has_header=spec.columns is None,
            new_columns=spec.columns,
            infer_schema=False,
            null_values=["?", "NA"],
        )
    except pl.exceptions.PolarsError as error:
        raise RoughdxError(f"{path} cannot be read as CSV: {error}") from None
    for column in filter(None, (spec.label, spec.id)):
        if column not in table.columns:
            raise RoughdxError(f"{path} has no column {column!r}. {choices(column, table.columns)}")

    labelled = table[spec.label].is_not_null()
    rows = np.flatnonzero(labelled.to_numpy()) + 1
    table = table.filter(labelled)
    features = [name for name in table.columns if name not in (spec.label, spec.id)]
    X = np.column_stack([_numbers(table[name], rows, spec) for name in features])
    classes, y = _classes(table[spec.label], rows, spec)
    ids = table[spec.id].fill_null(pl.Series(rows).cast(str) + "\0") if spec.id else pl.Series(rows)
    groups = ids.replace_strict(ids.unique(maintain_order=True), range(ids.n_unique())).to_numpy()

    remarks = pl.DataFrame({"row": rows, "group": groups, "y": y}).select(
        "row",
        incomplete=pl.Series(np.isnan(X).any(axis=1)),
        shared_id=pl.col("group").is_duplicated(),
        mixed_id=pl.col("y").n_unique().over("group") > 1,
        exact_repeat=~table.select(pl.struct(pl.all()).is_first_distinct()).to_series(),
    )
    flags = pl.DataFrame({"row": np.arange(1, len(labelled) + 1), "unlabelled": ~labelled})
    flags = flags.join(remarks, "row", "left", maintain_order="left").fill_null(False)
    return Cases(X, y, groups, rows, features, [None] * len(features), classes), Account(flags)


def _numbers(cells: pl.Series, rows: np.ndarray, spec: Data) -> np.ndarray:
    values = cells.cast(pl.Float64, strict=False).to_numpy()
    low, high = spec.range or (-1e150, 1e150)
    wrong = cells.is_not_null().to_numpy() & ~((values >= low) & (values <= high))
    if wrong.any():
        at = int(wrong.argmax())
        raise RoughdxError(
            f"{spec.path}, row {rows[at]}, column {cells.name!r}: {cells[at]!r} is not a number "
            f"from {low:g} to {high:g}."
        )
    return values


def _classes(cells: pl.Series, rows: np.ndarray, spec: Data) -> tuple[list[str], np.ndarray]:
    if spec.classes:
        unknown = ~cells.is_in(list(spec.classes))
        if unknown.any():
            at = unknown.arg_true()[0]
            raise RoughdxError(
                f"{spec.path}, row {rows[at]}: the label {cells[at]!r} is not in data.classes. "
                + choices(cells[at], spec.classes)
            )
        cells = cells.replace(spec.classes)
    classes = sorted(cells.unique(), key=lambda name: (name == spec.positive, name))
    if len(classes) < 2:
        raise RoughdxError(f"{spec.path} needs two classes or more, and has {len(classes)}.")
    if len(classes) == 2 and spec.positive not in classes:
        raise RoughdxError(
            f"data.positive must name the disease. {choices(spec.positive, classes)}"
        )
    return classes, cells.replace_strict(classes, range(len(classes))).to_numpy()
