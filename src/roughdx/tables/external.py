"""A study's external test set, read into the study's attributes and checked for overlap."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from roughdx.errors import RoughdxError, choices
from roughdx.tables.assemble import group_numbers
from roughdx.tables.cases import Cases
from roughdx.tables.clean import clean, group_keys
from roughdx.tables.held_out import held_out
from roughdx.tables.labels import class_codes
from roughdx.tables.leaks import copies
from roughdx.tables.new_cases import NewCases, as_new
from roughdx.tables.reading import read_table
from roughdx.tables.spec import Data, External, Saved
from roughdx.tables.spelling import Names


@dataclass(frozen=True)
class ExternalSet:
    """`records` counts its rows, labelled or not, and `unseen` its cells of a new category."""

    cases: Cases
    records: int
    unseen: int
    ids_compared: bool


def read_external(data: Data, external: External) -> ExternalSet:
    study, account = clean(data, external)
    spec = _spec(data, external, study.id if account.ids is not None else None)
    table = read_table(spec, study.features if external.path else ())
    label = Names(table.columns).find(spec.label)
    if label is None:
        hint = choices(spec.label, table.columns)
        raise RoughdxError(f"external.label: {spec.path} has no column {spec.label!r}. {hint}")
    labels = table[label].cast(pl.String)
    records = len(table)
    if external.column:
        marked = held_out(table, spec.path, external)
        labels, records = labels.set(~marked, None), int(marked.sum())
    y = class_codes(labels, spec, study.classes).drop_nulls().to_numpy()
    for name in (name for code, name in enumerate(study.classes) if code not in y):
        raise RoughdxError(f"The external test set has no case of {name!r}; it needs every class.")
    rows = np.flatnonzero(labels.is_not_null()) + 1
    new = as_new(table.filter(labels.is_not_null()), rows, spec, study.features, study.levels)
    if spec.id is not None and new.ids is None:
        raise RoughdxError(
            f"external.id: {spec.path} has no column {spec.id!r}, so its patients cannot be told "
            "from the study's. Name its id column, or set false if no patient can be in both."
        )
    keys = group_keys(new.ids, new.X, np.arange(len(rows)))
    cases = replace(study, X=new.X, y=y, groups=group_numbers(rows, keys), rows=rows)
    _require_apart(study, account.ids, cases, new, spec.path)
    compared = account.ids is not None and new.ids is not None
    return ExternalSet(cases, records, int(new.unseen.sum()), compared)


def _spec(data: Data, external: External, id: str | None) -> Data:
    """What the columns mean carries over to another file. How the study's was saved does not."""
    own: dict[str, object] = {"id": None if external.id is False else external.id or id}
    if external.path:
        own |= {key: getattr(external, key) for key in Saved.model_fields}
        own |= {"columns": external.columns or data.columns, "path": external.path}
        own |= {"label": external.label or data.label}
    return data.model_copy(update=own)


def _require_apart(
    study: Cases, ids: pl.Series | None, cases: Cases, new: NewCases, path: str
) -> None:
    size = len(study.y)
    both, every = np.vstack([study.X, cases.X]), np.arange(size + len(cases.y))
    shared = {"all their values": copies(both)}
    if ids is not None and new.ids is not None:
        groups = group_numbers(every, group_keys(pl.concat([ids, new.ids]), both, every))
        shared = {"an id": np.unique(groups, return_index=True)[1][groups]} | shared
    for what, firsts in shared.items():
        if firsts is not None and len(at := np.flatnonzero(firsts[size:] < size)):
            raise RoughdxError(
                f"External cases share {what} with cases that the models are trained on: "
                f"{len(at):,} in all. The first is data row {cases.rows[at[0]]} of {path}, like "
                f"the study's data row {study.rows[firsts[size + at[0]]]}. A patient must be on "
                "one side only."
            )
