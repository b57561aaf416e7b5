"""Tell a column of dates from measurements and categories."""

import re

import numpy as np
import polars as pl

_YEAR = "(?:19|20)[0-9]{2}"
_MONTHS = """
january february march april may june july august september october november december
januar jänner februar märz mrz mai juni juli oktober dezember maart mrt mei augustus maj
janvier février fevrier mars avril juin juillet août aout septembre octobre novembre décembre
enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre
janeiro fevereiro março maio junho julho setembro outubro novembro dezembro
styczeń luty marzec kwiecień czerwiec lipiec sierpień wrzesień październik listopad grudzień
ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık
январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь
"""
_SHORTENED = sorted({name[:end] for name in _MONTHS.split() for end in range(3, len(name) + 1)})
_MONTH = rf"(?:{'|'.join(_SHORTENED)})\.?"
_DAYS = (
    r"[0-9]{4}[-/.年][0-9]{1,2}(?:[-/.月][0-9]{1,2}|月)",
    r"[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{2}(?:[0-9]{2})?\b",
    r"[0-9]{1,2}\.?[- /]?\p{L}{3,9}\.?[- ,/]*[0-9]{2,4}\b",
    r"\p{L}{3,9}\.? [0-9]{1,2},? [0-9]{4}",
    r"[0-9]{1,2}:[0-9]{2}:[0-9]{2}",
    _YEAR + "[01][0-9][0-3][0-9][T ][0-9]{2}",
)
_PERIODS = (
    rf"{_MONTH}(?:[-/ ,'’]*| de )(?:{_YEAR}|[0-9]{{2}})",
    rf"(?:{_YEAR}|[0-9]{{1,2}})[-/ .]*{_MONTH}(?:[-/ ][0-9]{{1,2}})?",
    rf"{_YEAR}[-/m](?:0?[1-9]|1[0-2])|(?:0?[1-9]|1[0-2])[-/]{_YEAR}",
    rf"{_YEAR}[-/ ]?(?:q[1-4]|w[0-5][0-9])|q[1-4][-/ ]?{_YEAR}",
)
_WRITTEN = f"(?i)^(?:{'|'.join(_DAYS)}|(?:{'|'.join(_PERIODS)})$)"
_NAME = re.compile(r"\b(?:date|dob|birthdate|birthday|fecha|timestamp)\b|datum|日期")

_MM, _DD = "(?:0[1-9]|1[0-2])", "(?:0[1-9]|[12][0-9]|3[01])"
# Each form, with how many different values it takes to rule out chance.
_AS_DIGITS = {
    f"{_YEAR}{_MM}{_DD}(?:[0-2][0-9](?:[0-5][0-9]){{1,2}})?": 2,
    f"(?:[1-9]|{_DD}){_MM}{_YEAR}": 3,
    f"(?:[1-9]|{_MM}){_DD}{_YEAR}": 3,
    f"{_YEAR}{_MM}": 3,
    f"[0-9]{{2}}{_MM}{_DD}": 10,
}


def is_named_date(words: list[str]) -> bool:
    return bool(_NAME.search(" ".join(words)))


def written_dates(cells: pl.Series) -> int:
    """How many cells are a day, a month or a quarter with separators or a month's name."""
    return int(cells.str.contains(_WRITTEN).sum()) + _short_dates(cells)


def _short_dates(cells: pl.Series) -> int:
    """Count cells such as 9/21, which are dates only if one part runs through the months."""
    parts = cells.str.extract_groups("^([0-9]{1,2})/([0-9]{1,2})$").struct.unnest().drop_nulls()
    first, second = (part.cast(pl.Int64).to_numpy() for part in parts)

    def are_months(values: np.ndarray) -> bool:
        return len(np.unique(values)) >= 6 and values.min() >= 1 and values.max() <= 12

    def are_days(values: np.ndarray) -> bool:
        return bool(values.min() >= 1 and 20 < values.max() <= 31)

    if are_months(first) and second.min() > 12 and np.ptp(second) <= 15:
        return len(parts)
    # A count out of a total never passes the total.
    unordered = (first > second).any() and (first < second).any()
    orders = ((first, second), (second, first))
    are_dates = unordered and any(are_months(month) and are_days(day) for month, day in orders)
    return len(parts) if are_dates else 0


def are_dates_as_digits(values: np.ndarray) -> bool:
    """Whether whole numbers all spell a date, apart from codes such as 0 or 99999999.

    >>> are_dates_as_digits(np.array([20200904, 20211130, 99999999]))
    True
    >>> are_dates_as_digits(np.array([201000, 198000, 205000]))
    False
    """
    if not len(values) or not 100_000 <= values.max() < 1e14:
        return False
    digits = pl.Series(np.unique(values[values > 0]).astype(np.int64)).cast(pl.String)
    digits = digits.filter(~digits.str.contains("^9+[78]?$"))
    return any(
        len(digits) >= fewest and digits.str.contains(f"^{form}$").sum() >= 0.95 * len(digits)
        for form, fewest in _AS_DIGITS.items()
    )
