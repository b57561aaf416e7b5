"""One column of new cases, read as the study decided to read it."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from roughdx.data.tables.cases import ColumnReading, Conventions
from roughdx.data.tables.coding import beyond_limits
from roughdx.data.tables.marks import numbers_among
from roughdx.data.tables.numbers import NumberReader
from roughdx.data.tables.pairs import NO_PAIR, split_pairs
from roughdx.data.tables.spec import EVERY_COLUMN
from roughdx.data.tables.spelling import codes_of
from roughdx.data.tables.yes_no import as_digits, in_words_of, ticks_as, with_blanks

# A study whose values all lie below this holds 62% as 0.62.
LARGEST_FRACTION = 2


@dataclass(frozen=True)
class Values:
    """One column's values. `changed` marks cells not used as typed, and `unseen` new categories."""

    values: np.ndarray
    changed: np.ndarray
    unseen: np.ndarray


def as_numbers(
    cells: pl.Series,
    reader: NumberReader,
    reading: ColumnReading,
    ends: tuple[float, float],
    is_pair: bool,
    has_units: bool,
) -> Values:
    """Read new cells of a numeric feature with the study's unit and codes.

    `ends` is the study's range. A value beyond it is used, unless it is one of the codes.
    """
    nothing = np.zeros(len(cells), dtype=bool)
    respelt = percent = nothing
    if is_pair:
        halves, wrong = split_pairs(cells)
        if wrong.any():
            reader.note(cells, wrong.to_numpy(), NO_PAIR)
        cells = halves[reading.half]
    if cells.dtype == pl.String and reading.binary:
        typed, cells = cells, as_digits(cells)
        respelt = cells.ne_missing(typed).to_numpy()
    numbers = reader.read(cells, reading.unit or "%")
    reader.require(cells, numbers)
    values = numbers.values
    if not numbers.plain and reading.unit is None and np.abs(ends).max() < LARGEST_FRACTION:
        percent = cells.str.contains("[%％]$").fill_null(False).to_numpy()
        if not has_units:  # The study may have had percent signs, so only its range tells.
            percent = percent & (np.abs(values) > 10 * np.abs(ends).max())
        elif (either := percent & (values != 0) & (np.abs(values) < LARGEST_FRACTION)).any():
            reason = "may be a percentage or a fraction in the study, which has no percent signs."
            reader.note(cells, either, reason)
    coded = np.isin(values, reading.codes)
    if percent.any() or coded.any():
        values = np.where(coded, np.nan, np.where(percent, values / 100, values))
    reader.require_range(cells, values)
    return Values(values, coded | respelt | percent | numbers.censored, nothing)


def as_levels(
    cells: pl.Series, written: pl.Series, reading: ColumnReading, levels: list[str]
) -> Values:
    typed = cells = cells.cast(pl.String)
    if reading.ticks:
        cells = ticks_as(with_blanks(cells, written, reading.ticks, reading.blanks), levels[1])
    codes = codes_of(in_words_of(cells, levels, reading.answers), levels)
    unseen = codes.is_null() & cells.is_not_null()
    as_typed = codes_of(typed, [*levels, *reading.ticks]).is_not_null()
    changed = cells.is_not_null() & ~as_typed
    return Values(codes.cast(pl.Float64).to_numpy(), changed.to_numpy(), unseen.to_numpy())


def impossible_cells(cells: pl.Series, read: Values, reading: ColumnReading) -> np.ndarray:
    """Mark the cells that the study's dictionary does not allow."""
    if not (reading.possible and read.unseen.any()):
        return beyond_limits(read.values, reading)
    respelt = in_words_of(cells.cast(pl.String), reading.possible, reading.answers)
    codes = codes_of(respelt, reading.possible)
    return read.unseen & codes.is_null().to_numpy()


def no_values(conventions: Conventions, name: str) -> list[float]:
    """The numbers that mean "missing" in a column: its codes, and the study's numeric marks."""
    marks = [*conventions.marks.get(EVERY_COLUMN, ()), *conventions.marks.get(name, ())]
    return sorted({*conventions.of(name).codes, *numbers_among(marks)})


def replacements(
    name: str, written: pl.Series, read: Values, marked: np.ndarray, levels: list[str] | None
) -> pl.Series:
    """A remark for each cell that was changed or is `marked` as missing, and null for the rest."""
    used = pl.Series(read.values, nan_to_null=True)
    if levels is None:
        shown = used.round_sig_figs(12).cast(pl.String).str.strip_suffix(".0")
    else:
        shown = pl.Series(levels).gather(used.cast(pl.Int64))
    remarks = pl.concat_str(
        pl.lit(f"{name}: "),
        pl.lit(written.cast(pl.String).fill_null("a blank")),
        pl.when(pl.Series(read.unseen)).then(pl.lit(" is a new category,")).otherwise(pl.lit("")),
        pl.lit(" read as "),
        pl.lit(shown.fill_null("missing")),
    )
    return pl.select(pl.when(pl.Series(read.changed | marked)).then(remarks)).to_series()
