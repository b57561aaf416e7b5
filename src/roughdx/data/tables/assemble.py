"""From a source's records to cases, with an account of every record."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from roughdx.data.tables.account import Account, ColumnAccount
from roughdx.data.tables.by_column import map_columns, take_rows
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.labels import class_codes, classes_of
from roughdx.data.tables.leaks import gaps_predict, gives_away
from roughdx.data.tables.outcome_views import outcome_views
from roughdx.data.tables.spec import Data
from roughdx.data.tables.timed import FollowUp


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


def assemble(
    records: Records,
    spec: Data,
    classes: list[str] | None = None,
    follow_up: FollowUp | None = None,
) -> tuple[Cases, Account]:
    """Keep the usable records as cases, and flag each row for the account.

    Without `classes`, the labels give them. `follow_up` is that of the usable records.
    """
    flags = pl.DataFrame({"row": np.arange(1, len(records.X) + 1)})
    flags = flags.with_columns(unlabelled=records.labels.is_null())
    if records.failed is not None:
        flags = flags.with_columns(failed=records.failed & ~flags["unlabelled"])
    if records.external is not None:
        unlabelled = flags["unlabelled"] & ~records.external
        flags = flags.with_columns(unlabelled=unlabelled, external=records.external)
    used = flags.select(~pl.any_horizontal(pl.exclude("row"))).to_series()
    rows = np.flatnonzero(used.to_numpy()) + 1
    X = records.X if used.all() else take_rows(records.X, rows - 1)
    labels = records.labels.set(~used, None)
    classes = classes or classes_of(labels, spec, need_positive=True)
    if follow_up:
        y, outcome = follow_up.event.astype(np.int64), [follow_up.time, follow_up.status]
    else:
        y = class_codes(labels, spec, classes).drop_nulls().to_numpy()
        outcome = [y]
    groups = group_numbers(rows, None if records.ids is None else records.ids.filter(used))

    gaps = np.isnan(X)
    is_shared, is_empty = np.bincount(groups)[groups] > 1, gaps.all(axis=1)
    label_of_group = np.empty_like(y)
    label_of_group[groups] = outcome[-1]
    remarks = {
        "incomplete": gaps.any(axis=1),
        "no_values": is_empty,
        "shared_id": is_shared,
        "mixed_id": np.bincount(groups, outcome[-1] != label_of_group[groups])[groups] > 0,
        "exact_repeat": _repeats(X, outcome if records.ids is None else [*outcome, groups])
        & ~is_empty,
    }
    if follow_up:
        remarks["censored"] = ~follow_up.known
    unmarked = pl.repeat(False, len(flags), eager=True)
    flags = flags.with_columns(
        unmarked.clone().scatter(rows[marked] - 1, True).alias(name)
        for name, marked in remarks.items()
    )
    cases = Cases(
        X, y, groups, rows, records.features, records.levels, classes, follow_up=follow_up
    )
    return cases, Account(
        flags, _feature_accounts(cases), None if records.ids is None else records.ids.filter(used)
    )


def _repeats(X: np.ndarray, others: list[np.ndarray]) -> np.ndarray:
    """Mark each row that equals an earlier one, both in `X` and in the `others` columns."""
    cells = pl.DataFrame([*X.T, *others], orient="col")
    # A few columns tell most rows apart, and only the rest need to be compared in full.
    few = dict.fromkeys([*cells.columns[:4], cells.columns[-1]])
    doubtful = cells[list(few)].hash_rows().is_duplicated()
    repeats = doubtful.to_numpy(writable=True)
    first = cells.filter(doubtful).select(pl.struct(pl.all()).is_first_distinct())
    repeats[repeats] = ~first.to_series().to_numpy()
    return repeats


def group_numbers(rows: np.ndarray, keys: pl.Series | None) -> np.ndarray:
    """Number the groups of rows that share a key. A row without a key is a group of its own."""
    places = np.arange(len(rows))
    if keys is None:
        return places
    lines = pl.DataFrame({"key": keys, "place": places})
    first = pl.when(pl.col("key").is_null()).then("place").otherwise(pl.min("place").over("key"))
    firsts = lines.select(first).to_series().to_numpy()
    return (np.cumsum(firsts == places) - 1)[firsts]


def _feature_accounts(cases: Cases) -> list[ColumnAccount]:
    views = outcome_views(cases)
    columns_with_gaps = int(np.isnan(cases.X).any(axis=0).sum())

    def account(place: int) -> ColumnAccount:
        levels, width = cases.levels[place], len(cases.features)
        return ColumnAccount(
            cases.features[place],
            "number" if levels is None else "category",
            "feature",
            missing=int(np.count_nonzero(np.isnan(cases.X[:, place]))),
            gives_away=any(
                gives_away(view.X[:, place], levels is None, view.y, independent, width)
                for view, independent in views
            ),
            gaps_predict=any(
                gaps_predict(np.isnan(view.X[:, place]), view.y, independent, columns_with_gaps)
                for view, independent in views[:1]
            ),
        )

    return map_columns(account, range(len(cases.features)), len(cases.y))
