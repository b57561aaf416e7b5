"""From a table as someone saved it to cases, with an account of every row and column."""

from dataclasses import replace

import numpy as np
import polars as pl

from roughdx.errors import RoughdxError, choices
from roughdx.tables.account import Account, ColumnAccount
from roughdx.tables.assemble import Records, assemble
from roughdx.tables.cases import Cases
from roughdx.tables.columns import Column, judge
from roughdx.tables.held_out import held_out
from roughdx.tables.identifiers import Identifier
from roughdx.tables.labels import classes_of, require_few
from roughdx.tables.leaks import copies
from roughdx.tables.numbers import NumberReader
from roughdx.tables.reading import advice, read_table
from roughdx.tables.spec import Data, External, setting
from roughdx.tables.spelling import Names, tidy


def clean(
    spec: Data, external: External | None = None, *, need_positive: bool = True
) -> tuple[Cases, Account]:
    """Rows that `external` marks have no say in anything: not even in a column's type or levels."""
    table = read_table(spec)
    declared = _declared(table.columns, spec)
    given = {key: name for name, key in declared.items()}
    labels = table[given["label"]].cast(pl.String)
    marked = held_out(table, spec.path, external) if external and external.column else None
    if marked is not None:
        if declared.get(marked.name) == "label":
            raise RoughdxError("external.column: should be another column than the label.")
        declared[marked.name] = "ignore"
        labels, marked = labels.set(marked, None), marked & labels.is_not_null()
    require_few(labels, spec)
    classes_of(labels, spec, need_positive)  # A wrong label column explains any other fault.

    # Rows without a label, such as units and totals, have no say in what a column holds.
    labelled = labels.is_not_null()
    at, body = np.flatnonzero(labelled.to_numpy()), table.filter(labelled)
    reader = NumberReader(body, at + 1, spec)
    columns = {
        cells.name: judge(cells, reader, declared.get(cells.name), first=place == 0)
        for place, cells in enumerate(body)
        if cells.name != labels.name
    }
    id_name = given.get("id") or _best_id(columns, body)
    ids = None if id_name is None else table[id_name].cast(pl.String)
    accounts = {name: column.account for name, column in columns.items()}
    accounts[labels.name] = ColumnAccount(labels.name, "category", "label")
    if marked is not None:
        accounts[marked.name] = replace(accounts[marked.name], reason="marks the external test set")
    if id_name is not None:
        reason = "" if "id" in given else accounts[id_name].reason
        accounts[id_name] = replace(accounts[id_name], role="id", reason=reason)
    order = table.columns
    # Row numbers group nothing, but they still name a case in a file of predictions.
    naming = id_name or next(
        (name for name, one in columns.items() if one.identifier == Identifier.ROW_NUMBER), None
    )
    del table, body

    features = [name for name in order if accounts[name].role == "feature"]
    if not features:
        reasons = "; ".join(
            f"{name}: {accounts[name].reason or accounts[name].role}" for name in order[:10]
        )
        raise RoughdxError(
            f"{spec.path} has no column for the models to use ({reasons}). "
            f"To use one, list it in {setting('numeric')} or {setting('categorical')}."
        )
    X = np.full((len(labels), len(features)), np.nan)
    X[at] = np.array([columns[name].values for name in features]).T
    levels = [columns[name].levels for name in features]
    del columns
    records = Records(X, features, levels, labels, group_keys(ids, X, at), external=marked)
    cases, account = assemble(records, spec, need_positive=need_positive)
    for feature in account.columns:
        accounts[feature.name] = replace(feature, censored=accounts[feature.name].censored)
    ids = None if ids is None else ids.filter(labelled)
    return replace(cases, id=naming), Account(
        account.flags, [accounts[name] for name in order], ids
    )


def _declared(columns: list[str], spec: Data) -> dict[str, str]:
    """The setting that names each column, for those that one names."""
    if spec.label is None:
        raise RoughdxError(f"{setting('label')} must name the column of diagnoses.")
    names = Names(columns)
    listed = {"label": [spec.label], "id": [] if spec.id is None else [spec.id]}
    listed |= {"ignore": spec.ignore, "categorical": spec.categorical, "numeric": spec.numeric}
    declared: dict[str, str] = {}
    for key, name in [(one, name) for one in listed for name in listed[one]]:
        column = names.find(name)
        if column is None:
            raise RoughdxError(
                f"{setting(key)}: {spec.path} has no column {tidy(name)!r}. "
                f"{choices(name, columns)} {advice(columns)}".strip()
            )
        if declared.setdefault(column, key) != key:
            both = f"{setting(declared[column])} and {setting(key)}"
            raise RoughdxError(f"{both} both name the column {column!r}.")
    return declared


def _best_id(columns: dict[str, Column], body: pl.DataFrame) -> str | None:
    """A patient's id before a record's, and then the one that joins the most rows."""
    claims = {
        name: (
            column.identifier,
            body[name].drop_nulls().n_unique() + body[name].null_count(),
            name,
        )
        for name, column in columns.items()
        if column.identifier in (Identifier.PERSON, Identifier.RECORD)
    }
    return min(claims, key=lambda name: claims[name], default=None)


def group_keys(ids: pl.Series | None, X: np.ndarray, at: np.ndarray) -> pl.Series | None:
    """What the rows of one patient share: an id however it is typed, or else all their values."""
    if ids is not None:
        keys = ids.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s", "")
        return keys.str.replace(r"^0*([0-9]+)(?:[.,]0+)?$", "$1")
    if (firsts := copies(X[at])) is not None:
        originals = np.zeros(len(X), dtype=int)
        originals[at] = firsts
        return pl.Series(originals).cast(pl.String)
    return None
