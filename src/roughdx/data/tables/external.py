"""A study's external test set, read into the study's attributes and checked for overlap."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from roughdx.data.tables.account import Account, Grouping
from roughdx.data.tables.assemble import group_numbers
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.clean import clean
from roughdx.data.tables.coding import impossible_rows
from roughdx.data.tables.copies import copies
from roughdx.data.tables.dictionary import with_coding
from roughdx.data.tables.held_out import held_out
from roughdx.data.tables.horizon import require_horizon, require_same_unit
from roughdx.data.tables.labels import class_codes, read_labels
from roughdx.data.tables.marks import is_number, without_marks, without_usual_marks
from roughdx.data.tables.new_cases import NewCases, Schema, as_new, read_like
from roughdx.data.tables.numbers import NumberReader
from roughdx.data.tables.overlap import require_other_ids, require_other_values
from roughdx.data.tables.reading import read_cells, read_table
from roughdx.data.tables.sheet import id_keys
from roughdx.data.tables.spec import EVERY_COLUMN, Data, External, Externals, Saved
from roughdx.data.tables.spelling import Names, unnamed
from roughdx.data.tables.statuses import Statuses, with_censored
from roughdx.data.tables.time_units import DAYS_IN
from roughdx.data.tables.times import TimeColumns, read_follow_up
from roughdx.data.tables.yes_no import in_words_of
from roughdx.errors import RoughdxError, choices


@dataclass(frozen=True)
class ExternalSet:
    """The cases of an external test set, and how they compare with the study's.

    `records` counts its rows, labelled or not, and `unseen` its cells of a new category.

    `overlap` says what the comparison of ids found. `strange` has, for each attribute that is
    unlike the study's in most cases, the way and the count.
    """

    cases: Cases
    records: int
    unseen: int
    overlap: str
    strange: dict[str, tuple[str, int]]


@dataclass(frozen=True)
class LabelledCases:
    """The rows of a file that have an outcome, read as a study reads its own.

    `cells` has all the columns of those rows, and `records` counts the unlabelled rows too.
    """

    cases: Cases
    new: NewCases
    ids: pl.Series | None
    cells: pl.DataFrame
    records: int


def read_external(data: Data, external: External, held: Externals = None) -> ExternalSet:
    """Read one set. `held` has all the sets that are parts of the study's own file."""
    study, account = clean(data, held or external)
    spec, schema = reading_settings(data, external, study), Schema.of(study)
    labelled = read_labelled(data, external, spec, study, schema, account)
    overlap = require_other_patients(data, external, study, account, labelled)
    strange = shifted_attributes(schema, labelled.new, np.isnan(study.X).mean(axis=0) < 0.25)
    unseen = int(labelled.new.unseen.sum())
    return ExternalSet(labelled.cases, labelled.records, unseen, overlap, strange)


def read_labelled(
    data: Data,
    external: External,
    spec: Data,
    study: Cases,
    schema: Schema,
    account: Account | None,
) -> LabelledCases:
    """Read the cases by `spec`. From a model's file, `study` has no rows and no `account`."""
    marks = study.conventions.marks
    written = read_like(spec, schema) if external.path else read_cells(data)
    table = without_usual_marks(written)
    names = Names(table.columns)
    label = names.find(spec.label)
    if label is None:
        hint = choices(spec.label, table.columns)
        raise RoughdxError(f"external.label: {spec.path} has no column {spec.label!r}. {hint}")
    study_label = Names([*marks, *study.conventions.columns]).find(data.label, by_number=False)
    if account:
        (study_label,) = (entry.name for entry in account.columns if entry.role == "label")
    study_label = study_label or label
    labels = without_marks(table[label], marks.get(study_label, ()))
    labels = read_labels(labels, written[label], study.conventions.of(study_label))
    statuses = study.follow_up and Statuses.of_study(study.classes, study.follow_up.wording)
    if statuses and not statuses.censored:  # Nobody in the study was, but external cases may be.
        statuses = with_censored(statuses, labels, spec)
    if not spec.classes:
        labels = in_words_of(
            labels,
            statuses.labels if statuses else study.classes,
            study.conventions.of(study_label).answers,
        )
    records = len(table)
    if external.column:
        marked = held_out(table, spec, external).fill_null(False)
        labels, records = labels.set(~marked, None), int(marked.sum())
    try:
        if statuses:
            y = statuses.codes(labels, spec)
        else:
            y = class_codes(labels, spec, study.classes).drop_nulls().to_numpy()
    except RoughdxError as error:
        raise RoughdxError(f"{error} data.classes can give two labels one name.") from None
    rows, follow_up = np.flatnonzero(labels.is_not_null()) + 1, None
    if statuses and len(rows):
        reader = NumberReader(table[rows - 1], rows, spec)
        times = _time_columns(table[rows - 1], study, data, spec)
        follow_up = read_follow_up(times, y, statuses, reader)
        assert study.follow_up
        require_same_unit(study.follow_up, follow_up, spec.path, times.confirmed)
        follow_up = replace(follow_up, wording=study.follow_up.wording)
        require_horizon(follow_up, rows, spec.path, is_external=True)
        y = follow_up.event.astype(np.int64)
    for name in (name for code, name in enumerate(study.classes) if code not in y):
        raise RoughdxError(f"The external test set has no case of {name!r}; it needs every class.")
    new = as_new(written.filter(labels.is_not_null()), rows, spec, schema)
    _require_possible(new, rows, schema, spec.path)
    external_ids = None
    grouping = account.grouping if account else Grouping(pattern=data.id_pattern)
    if (column := names.find(spec.id or None)) and table[column][rows - 1].count():
        words = [mark for mark in marks.get(EVERY_COLUMN, ()) if not is_number(mark)]
        ids = without_marks(table[column], [*words, *marks.get(study.id or "", ())])
        external_ids = id_keys(ids, grouping.pattern, grouping.filled_down)[rows - 1]
    needs_ids = external.id or (account and account.ids is not None)
    if external_ids is None and spec.id is not None and needs_ids:
        raise RoughdxError(
            f"external.id: {spec.path} has no ids in a column {spec.id!r}, so its patients cannot "
            "be told from the study's. Name its id column, or set false if none can be in both."
        )
    keys = external_ids
    if external_ids is None and (firsts := copies(new.X, y)) is not None:
        keys = pl.Series(firsts).cast(pl.String)
    cases = replace(
        study,
        X=np.ascontiguousarray(new.X),
        y=y,
        groups=group_numbers(rows, keys),
        rows=rows,
        follow_up=follow_up,
    )
    return LabelledCases(cases, new, external_ids, table[rows - 1], records)


def require_other_patients(
    data: Data, external: External, study: Cases, account: Account, labelled: LabelledCases
) -> str:
    """Refuse any of the study's own patients, and say what the comparison of ids found."""
    cases, external_ids, path = labelled.cases, labelled.ids, external.path or data.path
    study_ids, overlap = account.ids, "ids were not compared"
    if study_ids is None and study.id and not (external.path and study.id.startswith(unnamed(""))):
        # Ids that count up look like row numbers, until the external set repeats some.
        study_ids = id_keys(read_table(data)[study.id])[study.rows - 1]
    if study_ids is not None and external_ids is not None:
        require_other_ids(study, study_ids, cases, external_ids, path, external.start)
        blank = study_ids.null_count() + external_ids.null_count()
        overlap = "no id is on both sides"
        if blank:
            overlap += ", but some cases have none"
    require_other_values(study, cases, path)
    return overlap


def _time_columns(body: pl.DataFrame, study: Cases, data: Data, spec: Data) -> TimeColumns:
    names, marks, columns = Names(body.columns), study.conventions.marks, []
    for name in spec.time_columns:
        if (column := names.find(name)) is None:
            hint = choices(name, body.columns)
            raise RoughdxError(f"external.time: {spec.path} has no column {name!r}. {hint}")
        column_marks = [*marks.get(EVERY_COLUMN, ()), *marks.get(column, ())]
        columns.append(without_marks(body[column], column_marks))
    is_kept = any(Names(data.keep).find(name, by_number=False) for name in data.time_columns)
    unit = with_coding(data).time_unit if spec.time == data.time else None
    return TimeColumns(columns, unit, is_kept)


def _require_possible(new: NewCases, rows: np.ndarray, schema: Schema, path: str) -> None:
    faults = []
    for place in np.flatnonzero(new.impossible.any(axis=0)):
        name, wrong = schema.features[place], new.impossible[:, place]
        first = "the code" if schema.levels[place] else f"{new.X[wrong, place][0]:.12g}"
        fault = impossible_rows(first, rows[wrong], schema.conventions.of(name))
        faults.append(f"{path}, column {name!r}: {fault} Mend the cell or the dictionary.")
    if faults:
        raise RoughdxError("\n".join(faults))


def shifted_attributes(
    schema: Schema, new: NewCases, usually_known: np.ndarray
) -> dict[str, tuple[str, int]]:
    """Find the attributes that are unlike the study's in most external cases, with how and how
    often.

    Other units and other spellings would otherwise pass for a failure of the models.
    """
    ways = {
        "outside the study's range": (schema.lowest > new.X) | (schema.highest < new.X),
        "of a new category": new.unseen,
        "missing": np.isnan(new.X) & ~new.unseen & usually_known,
    }
    return {
        schema.features[column]: (way, int(cells[:, column].sum()))
        for way, cells in ways.items()
        for column in np.flatnonzero(cells.mean(axis=0) > 0.5)
    }


def reading_settings(data: Data, external: External, study: Cases) -> Data:
    """The settings for reading the external set.

    A second file inherits what the study's columns mean, but not how the study's file was saved.
    """
    overrides: dict[str, object] = {"id": None if external.id is False else external.id or study.id}
    overrides["missing"] = []  # The study's marks come with its schema, under the columns' names.
    if external.path:
        overrides |= {key: getattr(external, key) for key in Saved.model_fields}
        overrides |= {"columns": external.columns or data.columns, "path": external.path}
        overrides |= {"label": external.label or data.label, "time": external.time or data.time}
    if external.time and not data.time:
        raise RoughdxError("external.time: is for a study with follow-up, which data.time names.")
    if (timed := study.follow_up) and timed.wording.unit in DAYS_IN:
        # Dates are counted in the study's unit. A column of numbers is in whatever it says.
        has_dates = isinstance(overrides.get("time", data.time), list)
        overrides["horizon"] = (
            f"{timed.horizon:.10f} {timed.wording.unit}" if has_dates else timed.horizon
        )
    return data.model_copy(update=overrides)
