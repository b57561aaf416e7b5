"""The time between two columns of dates, however those were written."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, timedelta

import numpy as np
import polars as pl

from roughdx.data.tables.numbers import NumberReader
from roughdx.data.tables.spec import setting
from roughdx.data.tables.time_units import DAYS_IN
from roughdx.errors import RoughdxError

# How each month's name starts, without accents.
_MONTHS = [
    "jan|ene|gen|sty|oca|янв",
    "feb|fev|lut|sub|фев",
    "mar|mrz|mrt|maa|мар",
    "apr|avr|abr|kwi|nis|апр",
    "ma[yijg]|mei|ма[ия]",
    "jun|juin|giu|cze|haz|июн",
    "jul|juil|lug|lip|tem|июл",
    "aug|aou|ago|sie|agu|авг",
    "sep|set|wrz|eyl|сен",
    "oct|okt|ott|out|paz|eki|окт",
    "nov|lis|kas|ноя",
    "de[czs]|dic|gru|ara|дек",
]
_TIME_OF_DAY = re.compile(r"(?:t|,? |(?<=\d{4}):)\d{1,2}:\d{2}.*$")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_YEARS = range(1900, 2100)
_HOW = "Write dates as in 2021-03-31."


def read_dates(start: pl.Series, end: pl.Series, reader: NumberReader) -> list[pl.Series]:
    """Both columns as dates. They must agree on whether the day or the month comes first."""
    columns = [start.cast(pl.String), end.cast(pl.String)]
    day_first, month_first = (
        [parsed_dates(cells, flag) for cells in columns] for flag in (True, False)
    )
    for cells, *readings in zip(columns, day_first, month_first, strict=True):
        wrong = cells.is_not_null() & readings[0].is_null() & readings[1].is_null()
        if wrong.any():
            advice = f"{_HOW} Two columns in {setting('time')} are the first and the last day."
            raise reader.fault(cells, wrong.to_numpy(), f"is not a date. {advice}")
    filled = [cells.count() for cells in columns]
    possible = [
        dates
        for dates in (day_first, month_first)
        if [column.count() for column in dates] == filled
    ]
    named = f"{reader.spec.path}, columns {start.name!r} and {end.name!r}"
    if not possible:
        raise RoughdxError(f"{named}: some dates have the day first, and some the month. {_HOW}")
    if not all(map(pl.Series.equals, possible[0], possible[-1])):
        raise RoughdxError(f"{named}: nothing shows whether the day or the month is first. {_HOW}")
    return possible[0]


def span_between(start: pl.Series, end: pl.Series, horizon: float, unit: str) -> np.ndarray:
    """The time from start to end in `unit`, and NaN where a date is missing.

    Five calendar years may be less than 5 times 365.25 days, so an end on the horizon's own
    anniversary is put at the horizon.
    """
    span = (end - start).dt.total_days().cast(pl.Float64).to_numpy() / DAYS_IN[unit]
    months = horizon * {"months": 1, "years": 12}.get(unit, np.nan)
    if months.is_integer() and months < 12 * len(_YEARS):
        on_the_day = (start.dt.offset_by(f"{int(months)}mo") == end).fill_null(False)
        span[on_the_day.to_numpy()] = horizon
    return span


def parsed_dates(cells: pl.Series, day_first: bool) -> pl.Series:
    distinct = cells.drop_nulls().unique()
    dates = pl.Series([_date(cell, day_first) for cell in distinct], dtype=pl.Date)
    return cells.replace_strict(distinct, dates, default=None, return_dtype=pl.Date)


def _date(cell: str, day_first: bool) -> date | None:
    """Parse one cell. A number of five digits is a spreadsheet's count of days.

    >>> cells = "2021-03-04T09:30", "4.3.21", "04MAR2021", "March 4th, 2021", "20210304", "44259"
    >>> {_date(cell, day_first=True) for cell in cells}
    {datetime.date(2021, 3, 4)}
    """
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", cell)).lower()
    text = _TIME_OF_DAY.sub("", text).strip()
    if serial := re.fullmatch(r"([1-6]\d{4})(?:[.,]\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(int(serial[1]))
    digits = re.fullmatch(r"(\d{4})(\d\d)(\d\d)(?:\.0)?", text)
    numbers = list(digits.groups()) if digits else re.findall(r"\d+", text)
    words = re.findall(r"[^\W\d_]{3,}", text)
    months = [at for at, name in enumerate(_MONTHS, 1) for word in words if re.match(name, word)]
    if len(months) == 1 and len(numbers) == 2:
        numbers.insert(1, str(months[0]))
    elif len(numbers) != 3 or words:
        return None
    elif len(numbers[0]) != 4 and not day_first:
        numbers[:2] = numbers[1::-1]
    year, month, day = numbers if len(numbers[0]) == 4 else numbers[::-1]
    century = (2000 if int(year) < 69 else 1900) if len(year) == 2 else 0
    with suppress(ValueError, OverflowError):
        if century + int(year) in _YEARS:
            return date(century + int(year), int(month), int(day))
    return None
