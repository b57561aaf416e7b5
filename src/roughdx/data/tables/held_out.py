"""The rows of a study's own file that are in its external test sets."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

import numpy as np
import polars as pl

from roughdx.data.tables.date_spans import parsed_dates
from roughdx.data.tables.dates import written_dates
from roughdx.data.tables.spec import Data, External
from roughdx.data.tables.spelling import Names, codes_of, levels_of
from roughdx.errors import RoughdxError, choices

_MOST_LISTED = 5


@contextmanager
def naming_set(name: str) -> Iterator[None]:
    """Make an error about a named external set say which one it is."""
    try:
        yield
    except RoughdxError as error:
        if not name or str(error).startswith("External set "):
            raise
        raise RoughdxError(f"External set {name}: {error}") from None


def held_out(table: pl.DataFrame, spec: Data, external: External) -> pl.Series:
    """Whether each row is a test row, or null where `from` cannot tell.

    The result has the name of the column that says so.
    """
    names, path = Names(table.columns), spec.path
    column, values = names.find(external.column), external.values or []
    if column is None:
        hint = choices(external.column, table.columns)
        raise RoughdxError(f"external.column: {path} has no column {external.column!r}. {hint}")
    if column == names.find(spec.label):
        raise RoughdxError("external.column: should be another column than the label.")
    if spec.time_columns and column == names.find(spec.time_columns[-1]):
        raise RoughdxError(
            f"external.column: {column!r} says when follow-up ended, which depends on the "
            "outcome. Name a column that is known at its start."
        )
    cells = table[column].cast(pl.String)
    if external.start is not None:
        return _from_start(cells, external.start, path)
    for value in (value for value in values if not codes_of(cells, [value]).count()):
        hint = choices(value, levels_of(cells), limit=10)
        raise RoughdxError(f"external.values: no row of {path} has {value!r} in {column!r}. {hint}")
    marked = codes_of(cells, values).is_not_null().alias(column)
    if marked.all():
        raise RoughdxError(
            f"external.values: they take every row of {path}, and leave no training."
        )
    return marked


def require_placed(unplaced: pl.Series, column: str, path: str) -> None:
    """Refuse labelled rows of which nobody can say whether they come before `from`."""
    if rows := (np.flatnonzero(unplaced.to_numpy()) + 1).tolist():
        listed = ", ".join(map(str, rows[:_MOST_LISTED])) + (
            " and more" * len(rows[_MOST_LISTED:][:1])
        )
        raise RoughdxError(
            f"external.from: {path}, column {column!r}, is empty or cannot be read in data "
            f"row{'s' * (len(rows) > 1)} {listed}. Each case needs a value to fall on one side. "
            "Write dates as in 2021-03-31, or remove those rows."
        )


def _from_start(cells: pl.Series, start: str, path: str) -> pl.Series:
    where = f"external.from: {path}, column {cells.name!r},"
    if "-" in start[1:]:
        day = date.fromisoformat(start)
        readings = [parsed_dates(cells, day_first) >= day for day_first in (True, False)]
        marked, other = sorted(readings, key=pl.Series.null_count)
        if marked.count() <= cells.count() / 2:
            raise RoughdxError(
                f"{where} does not hold whole dates. For a column of years, give a year."
            )
        if marked.count() == other.count() and not marked.equals(other):
            raise RoughdxError(
                f"{where} does not show whether the day or the month is first. Write dates as in "
                "2021-03-31."
            )
    elif written_dates(cells) > cells.count() / 2:
        raise RoughdxError(f'{where} holds dates, so give a date, as in "2021-03-31".')
    else:
        numbers = cells.str.strip_chars().str.replace(",", ".").cast(pl.Float64, strict=False)
        if cells.str.contains(r"^[1-9]\d{0,2},\d{3}$").any():
            raise RoughdxError(f"{where} has commas that may mark thousands. Remove them.")
        marked = numbers.fill_nan(None) >= float(start)
    if marked.count() and not marked.any():
        raise RoughdxError(f"{where} has no row from {start} on.")
    if marked.count() and marked.all():
        raise RoughdxError(f"{where} has no row before {start}, which leaves no training.")
    return marked.alias(cells.name)
