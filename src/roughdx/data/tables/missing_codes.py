"""Blank the codes for a missing value in a table's measurements, and note their odd values."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from roughdx.data.tables.by_column import map_columns
from roughdx.data.tables.columns import Column
from roughdx.data.tables.marks import codes_in, is_code
from roughdx.data.tables.numbers import NumberReader
from roughdx.data.tables.oddities import odd_zeros, usual_range


def without_missing_codes(
    columns: Mapping[str, Column],
    body: pl.DataFrame,
    reader: NumberReader,
    kept: Container[str | None],
) -> dict[str, Column]:
    """The same columns with their codes made missing, except in those that are `kept`."""
    columns = dict(columns)
    numbers = {
        name: column.reading.source or name
        for name, column in columns.items()
        if column.is_feature and column.levels is None
    }

    def checked(name: str) -> Column:
        return _check_values(columns[name], reader.rows, None if numbers[name] in kept else ())

    columns |= zip(numbers, map_columns(checked, numbers, len(body)), strict=True)
    known = {code for name in numbers for code in columns[name].account.codes}
    # A code that repeats in one column is a code in another, even if it stands there once.
    for name, source in numbers.items():
        column = columns[name]
        if known and source not in kept and np.isin(column.values, list(known)).any():
            column = _check_values(column, reader.rows, known)
        reader.require_range(body[source], column.values)
        columns[name] = _with_codes(column, () if source in kept else known)
    return columns


def _with_codes(column: Column, known: Iterable[float]) -> Column:
    """Record a column's codes. Another column's code counts too, if it is negative and no value is.

    A large code does not carry over, because a new patient may really have a creatinine of 999.
    """
    values = column.values
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if np.isnan(low):
        reason = "holds only codes for a missing value"
        return Column(replace(column.account, type="empty", role="set aside", reason=reason))
    impossible = (code for code in known if code < 0 <= low and is_code(code, low, high))
    codes = sorted({*column.account.codes, *impossible})
    binary = bool(low >= 0 and high <= 1 and np.isin(values[~np.isnan(values)], (0, 1)).all())
    return replace(column, reading=replace(column.reading, codes=codes, binary=binary))


def without_codes(column: Column, codes: list[float]) -> Column:
    coded, account = np.isin(column.values, codes), column.account
    more = int(coded.sum())
    account = replace(account, missing=account.missing + more, coded=account.coded + more)
    account = replace(account, codes=(*account.codes, *codes))
    return replace(column, account=account, values=np.where(coded, np.nan, column.values))


def _check_values(column: Column, rows: np.ndarray, known: Iterable[float] | None) -> Column:
    """Blank the codes for a missing value, unless `known` is None, and note the odd values."""
    distinct, counts = np.unique(column.values, return_counts=True)
    distinct, counts = distinct[~np.isnan(distinct)], counts[~np.isnan(distinct)]
    if codes := [] if known is None else codes_in(distinct, counts, known):
        column, usual = without_codes(column, codes), ~np.isin(distinct, codes)
        distinct, counts = distinct[usual], counts[usual]
    values, account = column.values, column.account
    zeros = odd_zeros(distinct, counts)
    low, high = usual_range(distinct[bool(zeros) :], counts[bool(zeros) :])
    outliers = ((values < low) | (values > high)) & ((values != 0) | (not zeros))
    account = replace(account, odd_zeros=zeros, outliers=tuple(rows[outliers].tolist()))
    return replace(column, account=account, values=values)
