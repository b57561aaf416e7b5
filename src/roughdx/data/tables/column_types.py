"""What a column holds, and whether the models may use it."""

import re
from collections.abc import Container, Mapping
from dataclasses import replace
from itertools import chain

import numpy as np
import polars as pl

from roughdx.data.tables.account import ColumnAccount, Type
from roughdx.data.tables.by_column import map_columns
from roughdx.data.tables.cases import ColumnReading
from roughdx.data.tables.columns import MAX_LEVELS, Column
from roughdx.data.tables.dates import are_dates_as_digits, is_named_date, written_dates
from roughdx.data.tables.identifiers import (
    Identifier,
    holds_names,
    identifier,
    is_named_id,
    words_of,
)
from roughdx.data.tables.marks import numbers_among
from roughdx.data.tables.missing_codes import without_codes, without_missing_codes
from roughdx.data.tables.numbers import NumberReader, Numbers
from roughdx.data.tables.pairs import NO_PAIR, holds_pairs, split_pairs
from roughdx.data.tables.redcap import bookkeeping, record_column
from roughdx.data.tables.spec import EVERY_COLUMN, setting
from roughdx.data.tables.spelling import Names, codes_of, is_unnamed, levels_of, quoted
from roughdx.data.tables.units import units_in
from roughdx.data.tables.yes_no import (
    NO,
    one_spelling,
    tick_levels,
    ticks_as,
    ticks_in,
    with_blanks,
)
from roughdx.errors import RoughdxError

MAX_DECLARED_LEVELS = 1000

_PROSE_NAME = re.compile("comments?|notes?|remarks?|备注")
_CONTACT_NAME = re.compile(
    r"(?:tele)?phone(?:no|number)?|address|email|(?:zip|post|postal)code|电话|地址"
)
_ASIDE = {"ignore": "ignored on request", "external": "marks the external test set", "id": ""}
_ASIDE["time"] = "gives the follow-up time, and is never a predictor"
_DATES, _PAIRS = "holds dates", "holds two numbers"
_ID_REASONS = {
    Identifier.PERSON: "looks like an id",
    Identifier.RECORD: "looks like an id",
    Identifier.ROW_NUMBER: "numbers the rows",
    Identifier.CODE: "named as an id",
}


def judge_all(
    body: pl.DataFrame,
    reader: NumberReader,
    declared: dict[str, str],
    kept: Container[str | None],
    written: Mapping[str, pl.Series] = {},
) -> dict[str, Column]:
    """Decide the type and role of every column but the label, splitting pairs such as 127/83.

    `kept` are those whose values are all to be taken as they are. `written` has columns as they
    were before any mark was made missing.
    """
    system, record = bookkeeping(body), record_column(body.columns)
    headed = sum(map(is_unnamed, body.columns)) < body.width / 2
    columns: dict[str, Column] = {}
    read = map_columns(reader.read, body, len(body))
    for place, (cells, numbers) in enumerate(zip(body, read, strict=True)):
        role, name = declared.get(cells.name), cells.name
        if role == "label":
            continue
        if not cells.count():
            column = _set_aside(cells, "empty", "has no values in the rows that have a label")
        elif role is None and name == record:
            column = _set_aside(cells, "text", _ID_REASONS[Identifier.PERSON], Identifier.PERSON)
        elif role is None and name in system:
            column = _set_aside(cells, "bookkeeping", "REDCap's own bookkeeping")
        elif role is None and headed and is_unnamed(name) and cells.count() <= len(cells) / 10:
            column = _set_aside(cells, "stray", "stray cells under no heading")
        else:
            column = _judge_column(cells, numbers, reader, role, first=place == 0)
        if column.account.reason == _PAIRS:
            halves = _split_pair_column(cells, reader, body.columns)
            columns |= {half.account.name: replace(half, declared=role) for half in halves}
            continue
        if column.is_feature and role != "numeric":
            column = _ticked(cells, written.get(name, cells)) or column
        columns[name] = replace(column, declared=role)
    reader.refuse_faults(
        f"If a column is no measurement, list it in {setting('categorical')} or "
        f"{setting('ignore')}."
    )
    return without_missing_codes(columns, body, reader, kept)


def _judge_column(
    cells: pl.Series, numbers: Numbers, reader: NumberReader, declared: str | None, first: bool
) -> Column:
    if declared == "categorical":
        return _category(cells, reader)
    values = _uncensored_values(numbers)
    kind = "number" if declared == "numeric" else _column_type(cells, numbers, values)
    whole = kind == "number" and _are_whole(values[:100]) and _are_whole(values)
    if declared in _ASIDE:
        return replace(_set_aside(cells, kind, _ASIDE[declared]), whole=whole)
    if not declared:
        if kind == "date":
            return _set_aside(cells, kind, _DATES)
        id_kind = identifier(cells, values, first)
        # A date with a leading zero has the form of an id, and only the name tells them apart.
        by_form = id_kind == Identifier.RECORD and not is_named_id(cells.name)
        if (
            whole
            and (not id_kind or (by_form and values.max() > 1e7))
            and are_dates_as_digits(values)
        ):
            return replace(_set_aside(cells, "date", _DATES), whole=whole)
        if id_kind:
            kind = "number" if kind == "number" else "text"
            return _set_aside(cells, kind, _ID_REASONS[id_kind], id_kind)
        name = "".join(words_of(cells.name))
        prose = holds_names(cells.name) or _PROSE_NAME.fullmatch(name)
        if _CONTACT_NAME.fullmatch(name) or (kind != "number" and prose):
            return _set_aside(cells, "text", "holds names, addresses or notes")
    if cells.dtype == pl.String and numbers.wrong.any() and kind != "date":
        if holds_pairs(cells):
            return _set_aside(cells, "text", _PAIRS)
        if measured := _with_unit(cells, reader):
            return measured
    if kind == "number":
        return replace(_number(cells, numbers, reader), whole=whole and not declared)
    if kind == "text" and not declared:
        return _set_aside(cells, kind, "free text, or too many different values for categories")
    return _category(cells, reader)


def _with_unit(cells: pl.Series, reader: NumberReader) -> Column | None:
    """Read a column of numbers that are typed with a unit, or return None if it has no unit."""
    if not (units := units_in(cells)):
        return None
    # Among percentages, a bare 0.1 may be a tenth.
    numbers = reader.read(cells, None if units == ["%"] else units[0])
    if len(units) == 1:
        return _number(cells, numbers, reader)
    reason = f"is not a number in {quoted(units[0])}, the column's usual unit."
    reader.note(cells, numbers.wrong, reason)
    return _set_aside(cells, "text", "has several units")


def _split_pair_column(
    cells: pl.Series, reader: NumberReader, existing_names: Container[str]
) -> list[Column]:
    halves, wrong = split_pairs(cells)
    if wrong.any():
        reader.note(cells, wrong.to_numpy(), NO_PAIR)
    columns = []
    for place, half in enumerate(halves):
        if half.name in existing_names:
            raise RoughdxError(
                f"{reader.spec.path} has {half.name!r} both as a column and inside {cells.name!r}. "
                f"List {cells.name!r} in {setting('ignore')}."
            )
        column = _number(half, reader.read(half, next(iter(units_in(half)), None)), reader)
        names = Names([EVERY_COLUMN, cells.name, half.name])
        marks = (marks for name, marks in reader.spec.marks.items() if names.find(name, False))
        column = without_codes(column, numbers_among(chain(*marks)))
        reading = replace(column.reading, source=cells.name, half=place)
        account = replace(column.account, reason="one of two numbers in a cell")
        columns.append(replace(column, account=account, reading=reading))
    return columns


def _ticked(cells: pl.Series, written: pl.Series) -> Column | None:
    """A column that is ticked or left blank, as a category of two levels."""
    if not (ticks_and_blanks := ticks_in(cells, written)):
        return None
    ticks, blanks = ticks_and_blanks
    levels = tick_levels(ticks)
    cells = ticks_as(with_blanks(cells, written, ticks, blanks), levels[1])
    reason = "a blank is read as no" if levels[0] == NO else "a blank is read as a category"
    account = ColumnAccount(cells.name, "category", "feature", reason, cells.null_count())
    values = codes_of(cells, levels).cast(pl.Float64).to_numpy()
    return Column(account, values, levels, reading=ColumnReading(ticks=ticks, blanks=blanks))


def _are_whole(values: np.ndarray) -> bool:
    return bool((values == np.round(values)).all())


def _uncensored_values(numbers: Numbers) -> np.ndarray:
    return numbers.values[~np.isnan(numbers.values) & ~numbers.censored]


def _column_type(cells: pl.Series, numbers: Numbers, values: np.ndarray) -> Type:
    if is_named_date(words_of(cells.name)) and len(values) and values.min() > 5000:
        return "date"  # A spreadsheet's serial numbers, or 20240131.
    if cells.dtype != pl.String or (len(values) and not numbers.wrong.any()):
        return "number"
    filled, words = cells.count(), cells.filter(numbers.wrong)
    if written_dates(words) > filled / 2:
        return "date"
    # Numbers with some mistakes, or with a frequent remark such as "not done".
    if len(values) >= max(1, len(words)) or len(np.unique(values)) > max(5, words.n_unique()):
        return "number"
    if numbers.censored.sum() > filled / 2 and len(values):
        return "number"
    if cells.n_unique() > 10 * MAX_LEVELS:
        return "text"
    levels = len(levels_of(cells))
    return "text" if levels > min(MAX_LEVELS, max(8, filled / 2)) else "category"


def _set_aside(
    cells: pl.Series, kind: Type, reason: str, id_kind: Identifier | None = None
) -> Column:
    account = ColumnAccount(cells.name, kind, "set aside", reason, cells.null_count())
    return Column(account, identifier=id_kind)


def _number(cells: pl.Series, numbers: Numbers, reader: NumberReader) -> Column:
    reader.require(cells, numbers)
    missing = int(np.count_nonzero(np.isnan(numbers.values)))
    censored = int(np.count_nonzero(numbers.censored))
    account = ColumnAccount(
        cells.name, "number", "feature", "", missing, censored, unit=numbers.unit
    )
    return Column(account, numbers.values, reading=ColumnReading(unit=numbers.unit))


def _category(cells: pl.Series, reader: NumberReader) -> Column:
    cells = one_spelling(cells.cast(pl.String))
    if cells.drop_nulls().n_unique() > MAX_DECLARED_LEVELS:
        raise RoughdxError(
            f"{reader.spec.path}, column {cells.name!r}: {setting('categorical')} allows "
            f"{MAX_DECLARED_LEVELS:,} different values at most."
        )
    levels = levels_of(cells)
    account = ColumnAccount(cells.name, "category", "feature", "", cells.null_count())
    return Column(account, codes_of(cells, levels).cast(pl.Float64).to_numpy(), levels)
