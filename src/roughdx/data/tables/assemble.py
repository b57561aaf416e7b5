"""From a source's records to cases, with an account of every record."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from roughdx.data.tables.account import Account, ColumnAccount
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.labels import class_codes, classes_of
from roughdx.data.tables.leaks import gaps_predict, gives_away
from roughdx.data.tables.spec import Data


@dataclass(frozen=True)
class Records:
    """Every data row of a source, in order. `labels` and `ids` are text, and null where absent."""

    X: np.ndarray
    features: list[str]
    levels: list[list[str] | None]
    labels: pl.Series
    ids: pl.Series | None = None
    failed: pl.Series | None = None
    external: pl.Series | None = None


def assemble(records: Records, spec: Data, *, need_positive: bool = True) -> tuple[Cases, Account]:
    """Keep the usable records as cases, and flag each row for the account."""
    flags = pl.DataFrame({"row": np.arange(1, len(records.X) + 1)})
    flags = flags.with_columns(unlabelled=records.labels.is_null())
    if records.failed is not None:
        flags = flags.with_columns(failed=records.failed & ~flags["unlabelled"])
    if records.external is not None:
        unlabelled = flags["unlabelled"] & ~records.external
        flags = flags.with_columns(unlabelled=unlabelled, external=records.external)
    used = flags.select(~pl.any_horizontal(pl.exclude("row"))).to_series()
    rows, X = np.flatnonzero(used) + 1, records.X[used.to_numpy()]
    labels = records.labels.set(~used, None)
    classes = classes_of(labels, spec, need_positive)
    y = class_codes(labels, spec, classes).drop_nulls().to_numpy()
    groups = group_numbers(rows, None if records.ids is None else records.ids.filter(used))

    cells = pl.DataFrame(X, orient="row").with_columns(group=groups, y=y)
    compared = pl.exclude("group") if records.ids is None else pl.all()
    remarks = cells.select(
        row=rows,
        incomplete=np.isnan(X).any(axis=1),
        no_values=np.isnan(X).all(axis=1),
        shared_id=pl.col("group").is_duplicated(),
        mixed_id=pl.col("y").n_unique().over("group") > 1,
        exact_repeat=~pl.struct(compared).is_first_distinct() & ~pl.Series(np.isnan(X).all(axis=1)),
    )
    flags = flags.join(remarks, "row", "left", maintain_order="left").fill_null(False)
    cases = Cases(X, y, groups, rows, records.features, records.levels, classes)
    return cases, Account(
        flags, _feature_accounts(cases), None if records.ids is None else records.ids.filter(used)
    )


def group_numbers(rows: np.ndarray, keys: pl.Series | None) -> np.ndarray:
    """Number the groups of rows that share a key. A row without a key is a group of its own."""
    row_keys = pl.Series(rows).cast(str) + "\0"
    keys = row_keys if keys is None else keys.fill_null(row_keys)
    return keys.replace_strict(keys.unique(maintain_order=True), range(keys.n_unique())).to_numpy()


def _feature_accounts(cases: Cases) -> list[ColumnAccount]:
    independent = len(np.unique(cases.groups))
    columns_with_gaps = int(np.isnan(cases.X).any(axis=0).sum())
    return [
        ColumnAccount(
            name,
            "number" if levels is None else "category",
            "feature",
            missing=int(np.isnan(values).sum()),
            gives_away=gives_away(
                values, levels is None, cases.y, independent, len(cases.features)
            ),
            gaps_predict=gaps_predict(np.isnan(values), cases.y, independent, columns_with_gaps),
        )
        for name, levels, values in zip(cases.features, cases.levels, cases.X.T, strict=True)
    ]
