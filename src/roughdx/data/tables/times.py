"""Read each case's follow-up time, from one column of numbers or from two of dates."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from roughdx.data.tables.date_spans import read_dates, span_between
from roughdx.data.tables.dates import are_dates_as_digits, is_named_date, written_dates
from roughdx.data.tables.identifiers import words_of
from roughdx.data.tables.marks import codes_in
from roughdx.data.tables.numbers import NumberReader
from roughdx.data.tables.spec import Data, setting
from roughdx.data.tables.spelling import quoted
from roughdx.data.tables.statuses import Statuses
from roughdx.data.tables.time_units import DAYS_IN, parse_horizon, time_unit, unit_in_name
from roughdx.data.tables.timed import CENSORED, FollowUp, Wording
from roughdx.data.tables.units import units_in
from roughdx.errors import RoughdxError

_ROWS_LISTED = 10
_MEND = "Mend each, or leave its status blank to set the row aside."


@dataclass(frozen=True)
class TimeColumns:
    """The labelled rows' cells of the time, or of its two dates.

    `unit` is the dictionary's. `confirmed` says that a time such as 999 is real.
    """

    cells: list[pl.Series]
    unit: str | None = None
    confirmed: bool = False


def read_follow_up(
    columns: TimeColumns, status: np.ndarray, statuses: Statuses, reader: NumberReader
) -> FollowUp:
    spec, names = reader.spec, [cells.name for cells in columns.cells]
    horizon, asked_unit = parse_horizon(spec.horizon or 0) or (0.0, None)
    unit: str | None
    if len(names) == 2:
        time, unit = _from_dates(columns.cells, horizon, asked_unit, reader)
        faults = (
            "a date (the end is that of the event or the last contact) is missing",
            "the end is before the start",
        )
    else:
        time, unit = _from_numbers(columns, status, reader.fresh())
        faults = "the time is missing", "the time is negative"
    place = f"{spec.path}, column{'s' * (len(names) - 1)} {' and '.join(map(repr, names))}"
    found = [
        f"{place}: {fault} in {_listed(reader.rows[wrong])}. {_MEND}"
        for fault, wrong in zip(faults, (np.isnan(time), time < 0), strict=True)
        if wrong.any()
    ]
    if found:
        raise RoughdxError("\n".join(found))
    if asked_unit and asked_unit != unit:
        raise _horizon_unit_error(spec, names[0], unit, horizon * DAYS_IN[asked_unit])
    wording = Wording(" to ".join(names), unit, statuses.censored, statuses.competing)
    return FollowUp(time + 0.0, status, horizon, wording=wording)


def _from_dates(
    cells: list[pl.Series], horizon: float, unit: str | None, reader: NumberReader
) -> tuple[np.ndarray, str]:
    start, end = read_dates(cells[0], cells[1], reader)
    if unit == "hours":
        raise RoughdxError(
            f"{setting('horizon')}: dates give whole days. For hours, put them in one column."
        )
    time = span_between(start, end, horizon, unit or "days")
    # A horizon that nobody would reach in weeks can only be in days.
    if unit is None and (time >= horizon * DAYS_IN["weeks"]).any():
        raise RoughdxError(
            f"{setting('horizon')}: a time between two dates has no unit of its own, so give the "
            f"horizon one, as in '{horizon:g} years', '{horizon:g} months' or '{horizon:g} days'."
        )
    return time, unit or "days"


def _from_numbers(
    columns: TimeColumns, status: np.ndarray, reader: NumberReader
) -> tuple[np.ndarray, str | None]:
    (cells,) = columns.cells
    numbers, typed = reader.read(cells), None
    if _holds_dates(cells, numbers.values[~np.isnan(numbers.values)]):
        raise RoughdxError(
            f"{setting('time')}: {cells.name!r} holds dates. Name two columns, with the first and "
            "the last day of follow-up, or one column with its length."
        )
    if numbers.wrong.any() and cells.dtype == pl.String:
        typed = next(filter(time_unit, units_in(cells)), None)
        numbers = reader.read(cells, typed)
    wrong = numbers.wrong
    if numbers.censored.any():  # Only of the censored does ">60" say all that there is to know.
        wrong = wrong | numbers.censored & (status != CENSORED)
        wrong |= numbers.censored & ~cells.str.contains("^[>≥≧＞]").fill_null(False).to_numpy()
    if wrong.any():
        kind = f"a time in {quoted(typed)}, the column's usual unit" if typed else "an exact time"
        raise reader.fault(cells, wrong, f"is not {kind}. {_MEND}")
    reader.require(cells, numbers)
    time = numbers.values.astype(float)
    codes = codes_in(*np.unique(time[time >= 0], return_counts=True))
    if codes and not columns.confirmed:
        raise reader.fault(
            cells,
            np.isin(time, codes),
            f"looks like a code for a missing time. {_MEND} If it is a real time, list "
            f"{cells.name!r} in {setting('keep')}.",
        )
    stated = time_unit(columns.unit) or columns.unit
    if typed and stated and time_unit(typed) != stated:
        raise RoughdxError(
            f"{reader.spec.path}, column {cells.name!r}: its cells are in {time_unit(typed)}, and "
            f"the dictionary says {quoted(columns.unit)}."
        )
    return time, time_unit(typed) or stated or unit_in_name(cells.name)


def _holds_dates(cells: pl.Series, values: np.ndarray) -> bool:
    if not len(values):
        return cells.dtype == pl.String and written_dates(cells) > cells.count() / 2
    is_serial = is_named_date(words_of(cells.name)) and values.min() > 5000
    return bool(is_serial or are_dates_as_digits(values))


def _horizon_unit_error(spec: Data, column: str, unit: str | None, days: float) -> RoughdxError:
    if unit in DAYS_IN:
        advice = f"{column!r} is in {unit}. Give it in {unit}: about {days / DAYS_IN[unit]:.5g}."
    else:
        advice = (
            f"nothing shows that {column!r} has that unit. Give a plain number in the column's "
            "own unit, or give the column its unit in the dictionary."
        )
    return RoughdxError(f"{setting('horizon')} is {spec.horizon!r}, but {advice}")


def _listed(rows: np.ndarray) -> str:
    more = f" and {len(rows) - _ROWS_LISTED:,} more" if len(rows) > _ROWS_LISTED else ""
    return f"data row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:_ROWS_LISTED]))}{more}"
