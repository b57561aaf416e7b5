"""Keep users' text from running as a formula when a CSV file is opened in a spreadsheet."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Publishing needs `as_text`, and must not wait for polars.
    import polars as pl

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def as_text(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would take for a formula.

    >>> as_text("=1+1"), as_text("-1"), as_text("benign")
    ("'=1+1", '-1', 'benign')
    """
    return "'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def inert(table: pl.DataFrame) -> pl.DataFrame:
    """The table with `as_text` applied to its headers and its text."""
    texts = (column for column in table if column.dtype.to_python() is str)
    safe = (column.replace({cell: as_text(cell) for cell in _doubtful(column)}) for column in texts)
    return table.with_columns(safe).rename(as_text)


def _doubtful(column: pl.Series) -> pl.Series:
    """A column's distinct cells, without those that start with a letter or a digit."""
    return column.filter(column.str.contains("^[^0-9A-Za-z]")).unique()
