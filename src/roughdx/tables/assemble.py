"""From a source's records to cases, with an account of every record."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from roughdx.errors import RoughdxError, choices
from roughdx.tables.cases import Cases
from roughdx.tables.spec import Data


@dataclass(frozen=True)
class Records:
    """Every data row of a source, in order. `labels` and `ids` are text, and null where absent."""

    X: np.ndarray
    features: list[str]
    levels: list[list[str] | None]
    labels: pl.Series
    ids: pl.Series | None = None
    failed: pl.Series | None = None


@dataclass(frozen=True)
class Account:
    """`flags` has a line for each data row of the file: `row`, and a Boolean for each remark."""

    flags: pl.DataFrame


def assemble(records: Records, spec: Data) -> tuple[Cases, Account]:
    flags = pl.DataFrame({"row": np.arange(1, len(records.X) + 1)})
    flags = flags.with_columns(unlabelled=records.labels.is_null())
    if records.failed is not None:
        flags = flags.with_columns(failed=records.failed & ~flags["unlabelled"])
    used = flags.select(~pl.any_horizontal(pl.exclude("row"))).to_series()
    rows, X = np.flatnonzero(used) + 1, records.X[used.to_numpy()]
    classes, y = _classes(records.labels.filter(used), rows, spec)
    ids = pl.Series(rows).cast(str) + "\0"
    if records.ids is not None:
        ids = records.ids.filter(used).fill_null(ids)
    groups = ids.replace_strict(ids.unique(maintain_order=True), range(ids.n_unique())).to_numpy()

    cells = pl.DataFrame(X, orient="row").with_columns(group=groups, y=y)
    remarks = cells.select(
        row=rows,
        incomplete=np.isnan(X).any(axis=1),
        shared_id=pl.col("group").is_duplicated(),
        mixed_id=pl.col("y").n_unique().over("group") > 1,
        exact_repeat=~pl.struct(pl.all()).is_first_distinct(),
    )
    flags = flags.join(remarks, "row", "left", maintain_order="left").fill_null(False)
    return Cases(X, y, groups, rows, records.features, records.levels, classes), Account(flags)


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
