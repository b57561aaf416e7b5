"""What a column holds, and whether the models may use it."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from roughdx.data.tables.account import ColumnAccount, Type
from roughdx.data.tables.identifiers import Identifier, identifier, words_of
from roughdx.data.tables.marks import codes_in
from roughdx.data.tables.numbers import NumberReader, Numbers
from roughdx.data.tables.oddities import odd_zeros, usual_range
from roughdx.data.tables.redcap import bookkeeping, record_column
from roughdx.data.tables.spec import setting
from roughdx.data.tables.spelling import codes_of, is_unnamed, levels_of
from roughdx.errors import RoughdxError

MAX_LEVELS = 50
MAX_DECLARED_LEVELS = 1000

_DATE = (
    r"(?i)^(?:[0-9]{4}[-/.年][0-9]{1,2}(?:[-/.月][0-9]{1,2}|月)|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{2}(?:[0-9]{2})?\b"
    r"|[0-9]{1,2}\.?[- ]?\p{L}{3,9}\.?[- ,]*[0-9]{2,4}\b|\p{L}{3,9}\.? [0-9]{1,2},? [0-9]{4}"
    r"|(?:19|20)[0-9]{2}-[01][0-9]$|[0-9]{1,2}:[0-9]{2}:[0-9]{2})"
)
_DATE_NAME = re.compile(r"\b(?:date|dob|birthdate|birthday|fecha|timestamp)\b|datum|日期")
_PROSE_NAME = re.compile(
    r"(?:patient|pt|subject|first|last|full|family|given|sur|vor|nach)?name|nom|nombre|initials"
    r"|(?:患者|病人)?姓名|comments?|notes?|remarks?|备注"
)
_CONTACT_NAME = re.compile(
    r"(?:tele)?phone(?:no|number)?|address|email|(?:zip|post|postal)code|电话|地址"
)
_ASIDE = {"ignore": "ignored on request", "external": "marks the external test set", "id": ""}
_ID_REASONS = {
    Identifier.PERSON: "looks like an id",
    Identifier.RECORD: "looks like an id",
    Identifier.ROW_NUMBER: "numbers the rows",
    Identifier.CODE: "named as an id",
}


@dataclass(frozen=True)
class Column:
    """`values` and `levels` are those of a feature, as in `Cases`.

    `declared` is the setting that lists the column. `whole` says that it has only whole numbers.
    """

    account: ColumnAccount
    values: np.ndarray = field(default_factory=lambda: np.empty(0))
    levels: list[str] | None = None
    identifier: Identifier | None = None
    declared: str | None = None
    whole: bool = False

    @property
    def is_feature(self) -> bool:
        return self.account.role == "feature"


def could_be_id(column: Column) -> bool:
    if column.identifier or column.declared == "id":
        return True
    open_to_it = column.declared in (None, "ignore")
    return open_to_it and (column.whole or column.account.type in ("category", "text"))


def judge_all(
    body: pl.DataFrame, reader: NumberReader, declared: dict[str, str], kept: Container[str | None]
) -> dict[str, Column]:
    """Every column but the label. `kept` are those whose values are all to be taken as they are."""
    system, record = bookkeeping(body), record_column(body.columns)
    headed = sum(map(is_unnamed, body.columns)) < body.width / 2
    columns = {}
    for place, cells in enumerate(body):
        role, name = declared.get(cells.name), cells.name
        if role == "label":
            continue
        if not cells.count():
            column = _aside(cells, "empty", "has no values in the rows that have a label")
        elif role is None and name == record:
            column = _aside(cells, "text", _ID_REASONS[Identifier.PERSON], Identifier.PERSON)
        elif role is None and name in system:
            column = _aside(cells, "bookkeeping", "REDCap's own bookkeeping")
        elif role is None and headed and is_unnamed(name) and cells.count() <= len(cells) / 10:
            column = _aside(cells, "stray", "stray cells under no heading")
        else:
            column = _judge(cells, reader, role, first=place == 0)
        columns[name] = replace(column, declared=role)
    numbers = [name for name, one in columns.items() if one.is_feature and one.levels is None]
    known: set[float] = set()
    for name in numbers:
        columns[name] = _checked(columns[name], reader.rows, None if name in kept else ())
        known.update(columns[name].account.codes)
    # A code that repeats in one column is a code in another, even if it stands there once.
    for name in (name for name in numbers if known and name not in kept):
        if np.isin(columns[name].values, list(known)).any():
            columns[name] = _checked(columns[name], reader.rows, known)
    for name in numbers:
        reader.require_range(body[name], columns[name].values)
    return columns


def _judge(cells: pl.Series, reader: NumberReader, declared: str | None, first: bool) -> Column:
    if declared == "categorical":
        return _category(cells, reader)
    numbers = reader.read(cells)
    if declared == "numeric":
        return _number(cells, numbers, reader)
    values = numbers.values[~np.isnan(numbers.values) & ~numbers.censored]
    kind = _type(cells, numbers, values)
    if declared == "keep":
        return _number(cells, numbers, reader) if kind == "number" else _category(cells, reader)
    whole = kind == "number" and bool((values == np.round(values)).all())
    if declared:
        return replace(_aside(cells, kind, _ASIDE[declared]), whole=whole)
    if kind == "date":
        return _aside(cells, kind, "holds dates")
    if found := identifier(cells, values, first):
        return _aside(cells, "number" if kind == "number" else "text", _ID_REASONS[found], found)
    name = "".join(words_of(cells.name))
    if _CONTACT_NAME.fullmatch(name) or (kind != "number" and _PROSE_NAME.fullmatch(name)):
        return _aside(cells, "text", "holds names, addresses or notes")
    if kind == "text":
        return _aside(cells, kind, "free text, or too many different values for categories")
    if kind == "number":
        return replace(_number(cells, numbers, reader), whole=whole)
    return _category(cells, reader)


def _checked(column: Column, rows: np.ndarray, known: Iterable[float] | None) -> Column:
    """Blank the codes for a missing value, unless `known` is None, and note the odd values."""
    values, account = column.values, column.account
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if codes := [] if known is None else codes_in(distinct, counts, known):
        coded, usual = np.isin(values, codes), ~np.isin(distinct, codes)
        values, distinct, counts = np.where(coded, np.nan, values), distinct[usual], counts[usual]
        more = int(coded.sum())
        account = replace(account, missing=account.missing + more, coded=account.coded + more)
        account = replace(account, codes=(*account.codes, *codes))
    zeros = odd_zeros(distinct, counts)
    low, high = usual_range(distinct[bool(zeros) :], counts[bool(zeros) :])
    wild = ((values < low) | (values > high)) & ((values != 0) | (not zeros))
    account = replace(account, odd_zeros=zeros, outliers=tuple(rows[wild].tolist()))
    return replace(column, account=account, values=values)


def _type(cells: pl.Series, numbers: Numbers, values: np.ndarray) -> Type:
    if _DATE_NAME.search(" ".join(words_of(cells.name))) and len(values) and values.min() > 5000:
        return "date"  # A spreadsheet's serial numbers, or 20240131.
    if cells.dtype != pl.String or (len(values) and not numbers.wrong.any()):
        return "number"
    filled, words = cells.count(), cells.filter(numbers.wrong)
    if words.str.contains(_DATE).sum() > filled / 2:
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


def _aside(cells: pl.Series, kind: Type, reason: str, found: Identifier | None = None) -> Column:
    account = ColumnAccount(cells.name, kind, "set aside", reason, cells.null_count())
    return Column(account, identifier=found)


def _number(cells: pl.Series, numbers: Numbers, reader: NumberReader) -> Column:
    remedy = (
        f" If the column is no measurement, list it in {setting('categorical')} "
        f"or {setting('ignore')}."
    )
    reader.require(cells, numbers, remedy)
    missing, censored = int(np.isnan(numbers.values).sum()), int(numbers.censored.sum())
    return Column(
        ColumnAccount(cells.name, "number", "feature", "", missing, censored), numbers.values
    )


def _category(cells: pl.Series, reader: NumberReader) -> Column:
    cells = cells.cast(pl.String)
    if cells.drop_nulls().n_unique() > MAX_DECLARED_LEVELS:
        raise RoughdxError(
            f"{reader.spec.path}, column {cells.name!r}: {setting('categorical')} allows "
            f"{MAX_DECLARED_LEVELS:,} different values at most."
        )
    levels = levels_of(cells)
    account = ColumnAccount(cells.name, "category", "feature", "", cells.null_count())
    return Column(account, codes_of(cells, levels).cast(pl.Float64).to_numpy(), levels)
