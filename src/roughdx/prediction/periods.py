"""Divide new cases by a column: into periods if it holds dates, and otherwise into groups."""

from itertools import pairwise

import numpy as np
import polars as pl

from roughdx.data.tables.date_spans import read_dates
from roughdx.data.tables.dates import are_dates_as_digits, written_dates
from roughdx.data.tables.marks import without_marks
from roughdx.data.tables.numbers import NumberReader
from roughdx.data.tables.spelling import codes_of, levels_of
from roughdx.models.distributions import round_cuts

MOST_GROUPS, CASES_IN_PERIOD = 12, 100
NO_VALUE = "(missing)"


def groups_of(
    cells: pl.Series, marks: list[str], reader: NumberReader
) -> tuple[np.ndarray, list[str]]:
    """Each case's place among the groups, and their names. Those with no value come last."""
    cells = without_marks(cells, marks).cast(pl.String)
    known = cells.drop_nulls()
    numbers = known.str.replace(",", ".").cast(pl.Float64, strict=False)
    are_numbers = len(known) > 0 and bool(numbers.is_finite().fill_null(False).all())
    if are_numbers:
        are_dates = are_dates_as_digits(numbers.to_numpy()) and bool((numbers > 1e7).all())
    else:  # A month or a quarter, which has only two parts, is a period as it stands.
        has_day = known.str.count_matches(r"\d+|\p{L}{3,}") >= 3
        are_dates = written_dates(known.filter(has_day)) > len(known) / 2
    if are_dates:
        cells = _periods(read_dates(cells, cells, reader)[0])
    elif are_numbers and numbers.n_unique() > MOST_GROUPS:
        return _quarters(cells.str.replace(",", ".").cast(pl.Float64).to_numpy())
    names = levels_of(cells)
    return codes_of(cells, names).fill_null(len(names)).to_numpy(), [*names, NO_VALUE]


def _periods(dates: pl.Series) -> pl.Series:
    """Months or quarters if they are few and large enough, and otherwise years."""
    years = dates.dt.strftime("%Y")
    for periods in (dates.dt.strftime("%Y-%m"), years + " Q" + dates.dt.quarter().cast(pl.String)):
        count = periods.drop_nulls().n_unique()
        if count <= MOST_GROUPS and dates.count() >= CASES_IN_PERIOD * count:
            return periods
    for periods in (years, years + " H" + ((dates.dt.month() + 5) // 6).cast(pl.String)):
        if periods.drop_nulls().n_unique() > 1:
            return periods
    return years + " Q" + dates.dt.quarter().cast(pl.String)


def _quarters(values: np.ndarray) -> tuple[np.ndarray, list[str]]:
    cuts = round_cuts(values[~np.isnan(values)])
    names = [f"up to {cut:g}" for cut in cuts[:1]]
    names += [f"over {low:g}, up to {high:g}" for low, high in pairwise(cuts)]
    names += [f"over {cuts[-1]:g}" if cuts else "any value"]
    return np.where(np.isnan(values), len(names), np.searchsorted(cuts, values)), [*names, NO_VALUE]
