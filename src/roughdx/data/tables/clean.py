"""From a table as someone saved it to cases, with an account of every row and column."""

from dataclasses import replace
from functools import reduce
from operator import or_

import numpy as np
import polars as pl

from roughdx.data.tables.account import Account, ColumnAccount
from roughdx.data.tables.assemble import Records, assemble
from roughdx.data.tables.cases import Cases, ColumnReading, Conventions
from roughdx.data.tables.coding import as_coded, coding_by_column, with_answers_coded
from roughdx.data.tables.column_types import judge_all
from roughdx.data.tables.columns import Column, could_be_id
from roughdx.data.tables.declared import declared_columns, marks_by_column
from roughdx.data.tables.dictionary import with_coding
from roughdx.data.tables.held_out import held_out, naming_set, require_placed
from roughdx.data.tables.horizon import require_horizon
from roughdx.data.tables.identifiers import Identifier, is_named_id
from roughdx.data.tables.labels import (
    class_codes,
    classes_of,
    read_labels,
    require_classes,
    ticked_label,
)
from roughdx.data.tables.marks import is_number, without_marks, without_usual_marks
from roughdx.data.tables.numbers import NumberReader
from roughdx.data.tables.pairs import whole_name
from roughdx.data.tables.patients import find_patients
from roughdx.data.tables.reading import read_cells
from roughdx.data.tables.sheet import Sheet
from roughdx.data.tables.spec import EVERY_COLUMN, Data, Externals, external_sets, setting
from roughdx.data.tables.spelling import Names, codes_of, levels_of, unnamed
from roughdx.data.tables.statuses import require_censored_label, statuses_of
from roughdx.data.tables.suspects import leak_question, with_suspicions
from roughdx.data.tables.times import TimeColumns, read_follow_up
from roughdx.data.tables.typed import partly_labelled
from roughdx.data.tables.yes_no import could_be_ticks
from roughdx.errors import RoughdxError


def clean(
    spec: Data, external: Externals = None, *, need_positive: bool = True
) -> tuple[Cases, Account]:
    """Read a table into cases, and raise an error if it leaves any question for the user."""
    cases, account = examine(spec, external, need_positive=need_positive)
    require_answers(account, spec)
    return cases, account


def require_answers(account: Account, spec: Data) -> None:
    if account.questions:
        raise RoughdxError("\n".join(f"{spec.path}: {question}" for question in account.questions))


def examine(
    spec: Data, external: Externals = None, *, need_positive: bool = True
) -> tuple[Cases, Account]:
    """Read a table into cases, and list any open questions in the account without raising them.

    Rows that `external` marks influence nothing, not even a column's type or levels.
    """
    spec = with_coding(spec)
    cells = read_cells(spec)
    table = without_usual_marks(cells)
    declared, marks = declared_columns(table.columns, spec), marks_by_column(table.columns, spec)
    column_for, kept = (
        {key: name for name, key in declared.items()},
        _kept_columns(table.columns, spec),
    )
    coding = coding_by_column(table, spec, declared)
    categories = [*partly_labelled(spec, table), *(name for name in coding if coding[name].codes)]
    declared |= {name: "categorical" for name in categories if declared.get(name) in (None, "keep")}
    parts = {name: part for name, part in external_sets(external).items() if part.column}
    sides = {}
    for name, part in parts.items():
        with naming_set(name):
            sides[name] = held_out(table, spec, part)
    marked = reduce(or_, (side.fill_null(False) for side in sides.values())) if sides else None
    table = with_answers_coded(_without_user_marks(table, marks, column_for), coding)
    label = table[column_for["label"]]
    written = {c.name: cells[c.name] for c in table if c.name == label.name or could_be_ticks(c)}
    del cells
    study = pl.repeat(True, len(label), eager=True) if marked is None else ~marked
    ticked = ticked_label(
        label.filter(study), written[label.name].filter(study), spec, label.name in kept
    )
    if label.name in coding and not ticked.ticks:
        ticked = replace(ticked, answers=coding[label.name].answers)
    labels = read_labels(label, written[label.name], ticked)
    if ticked.ticks:  # An empty row, as a note beneath the table leaves, is no case with a "no".
        labels = labels.set(table.select(pl.all_horizontal(pl.all().is_null())).to_series(), None)
    time_columns = list(map(Names(table.columns).find, spec.time_columns))
    for name, side in sides.items():
        if parts[name].start is not None:
            unplaced = (side.is_null() | table[side.name].is_null()) & labels.is_not_null()
            with naming_set(name):
                require_placed(unplaced, side.name, spec.path)
        if side.name not in time_columns:
            declared[side.name] = "external"
    if marked is not None:
        if (marked | labels.is_null()).all() and len(sides) > 1:
            raise RoughdxError(f"external: the sets take every case of {spec.path}.")
        labels, marked = labels.set(marked, None), marked & labels.is_not_null()
    require_classes(labels, spec, confirmed=labels.name in kept)
    # A wrong label explains any other fault.
    statuses = statuses_of(labels, spec, labels.name in kept) if spec.time_columns else None
    classes = statuses.classes if statuses else classes_of(labels, spec, need_positive)

    # Rows without a label, such as units and totals, have no say in what a column holds.
    labelled = labels.is_not_null()
    labelled_rows, body = np.flatnonzero(labelled.to_numpy()), table.filter(labelled)
    reader = NumberReader(body, labelled_rows + 1, spec)
    written = {name: cells.filter(labelled) for name, cells in written.items()}
    follow_up = None
    if statuses:
        names = [name for name, role in declared.items() if role == "time"]
        unlabelled = ~labelled & study & table[names[0]].is_not_null()
        require_censored_label(statuses, labels.name, table[names[0]].filter(unlabelled), spec)
        times = TimeColumns([body[name] for name in names], spec.time_unit, names[0] in kept)
        follow_up = read_follow_up(times, statuses.codes(labels, spec), statuses, reader)
        follow_up = replace(follow_up, site=_site_numbers(body, spec.site))
        require_horizon(follow_up, labelled_rows, spec.path)  # Before any check rests on it.
        y = follow_up.event.astype(np.int64)
    else:
        y = class_codes(labels, spec, classes).drop_nulls().to_numpy()
    columns = judge_all(body, reader, declared, kept, written)
    columns = as_coded(columns, coding, labelled_rows + 1, spec)
    readings = {name: column.reading for name, column in columns.items()} | {labels.name: ticked}
    places = {name: place for place, name in enumerate(table.columns)}
    order = sorted(readings, key=lambda name: places[readings[name].source or name])
    kept |= {name for name in order if (readings[name].source or name) in kept}
    used = [name for name, column in columns.items() if column.is_feature]
    id_candidates = (table[name] for name, column in columns.items() if could_be_id(column))
    X = np.array([columns[name].values for name in used]).reshape(len(used), len(labelled_rows)).T
    sheet = Sheet(pl.DataFrame(list(id_candidates)), labelled_rows, columns, used, X, y)
    del table, body
    patients = find_patients(sheet, spec, column_for.get("id"))

    accounts = {name: column.account for name, column in columns.items()}
    accounts[labels.name] = ColumnAccount(labels.name, "category", "label")
    if (id_name := patients.grouping.column) is not None:
        reason = "behaves like an id" if patients.grouping.by == "behaviour" else "looks like an id"
        earlier = accounts[id_name]
        accounts[id_name] = ColumnAccount(
            id_name, earlier.type, "id", "" if "id" in column_for else reason, earlier.missing
        )
    features = _feature_names([accounts[name] for name in order], spec)
    whole = X if features == used else X[:, [used.index(name) for name in features]]
    if len(whole) < len(labels):
        X, whole = whole, np.full((len(labels), len(features)), np.nan, order="F")
        whole[labelled_rows] = X
    keys = patients.groups
    if keys is not None and len(keys) < len(labels):
        keys = (
            pl.Series([None], dtype=pl.String)
            .new_from_index(0, len(labels))
            .scatter(labelled_rows, keys)
        )
    levels = [columns[name].levels for name in features]
    records = Records(whole, features, levels, labels, keys, external=marked)
    naming = id_name or _naming_column(columns)
    del sheet, columns, X
    cases, account = assemble(records, spec, classes, follow_up)
    if follow_up:
        require_horizon(follow_up, cases.groups, spec.path)
    for assembled in account.columns:
        accounts[assembled.name] = replace(
            accounts[assembled.name],
            gives_away=assembled.gives_away,
            gaps_predict=assembled.gaps_predict,
        )
    read = (name for name in (*features, labels.name) if readings[name] != ColumnReading())
    conventions = Conventions(reader.decimal_mark, marks, {name: readings[name] for name in read})
    judged = with_suspicions([accounts[name] for name in order], cases)
    leaks = (leak_question(column, spec) for column in judged if column.name not in kept)
    cases = replace(cases, X=np.ascontiguousarray(cases.X), id=naming, conventions=conventions)
    return cases, Account(
        account.flags,
        judged,
        None if id_name is None else patients.keys,
        patients.grouping,
        list(filter(None, [patients.question, *leaks])),
    )


def _site_numbers(body: pl.DataFrame, site: str | None) -> np.ndarray | None:
    """Number the sites from zero. The rows that name none count as one more."""
    if (column := Names(body.columns).find(site)) is None:
        return None
    cells = body[column].cast(pl.String)
    sites = levels_of(cells)
    return codes_of(cells, sites).fill_null(len(sites)).to_numpy()


def _kept_columns(columns: list[str], spec: Data) -> set[str | None]:
    names = Names(columns)
    return {names.find(name) or names.find(whole_name(name)) for name in spec.keep}


def _without_user_marks(
    table: pl.DataFrame, marks: dict[str, list[str]], column_for: dict[str, str]
) -> pl.DataFrame:
    """Blank the cells that hold one of the user's marks for a missing value.

    A mark given for every column does not apply to the label, and a numeric one does not apply to
    ids, so patient 999 keeps that id.
    """
    general, columns = marks.get(EVERY_COLUMN, []), []
    words = [mark for mark in general if not is_number(mark)]
    for place, column in enumerate(table, 1):
        is_id = column.name == column_for.get("id") or (general and is_named_id(column.name))
        general_marks = [] if column.name == column_for["label"] else words if is_id else general
        if column.count() or column.name != unnamed(place) or column.name in column_for.values():
            columns.append(without_marks(column, [*general_marks, *marks.get(column.name, ())]))
    return pl.DataFrame(columns)


def _feature_names(accounts: list[ColumnAccount], spec: Data) -> list[str]:
    if features := [account.name for account in accounts if account.role == "feature"]:
        return features
    reasons = "; ".join(
        f"{account.name}: {account.reason or account.role}" for account in accounts[:10]
    )
    raise RoughdxError(
        f"{spec.path} has no column for the models to use ({reasons}). "
        f"To use one, list it in {setting('numeric')} or {setting('categorical')}."
    )


def _naming_column(columns: dict[str, Column]) -> str | None:
    """Choose a column to identify the cases in files of predictions, when none groups the rows."""
    claims = {name: column.identifier for name, column in columns.items() if column.identifier}
    usable = (name for name in claims if claims[name] != Identifier.CODE)
    return min(usable, key=lambda name: claims[name], default=None)
