"""Apply a dictionary's levels and possible ranges to the columns of a study's table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from roughdx.data.tables.cases import ColumnReading
from roughdx.data.tables.columns import Column
from roughdx.data.tables.spec import CodedData, Coding, Data, setting
from roughdx.data.tables.spelling import Names, codes_of, quoted, tidy, value_key
from roughdx.data.tables.typed import value_labels
from roughdx.data.tables.yes_no import in_words_of
from roughdx.errors import RoughdxError


def coding_by_column(
    table: pl.DataFrame, spec: CodedData, declared: Mapping[str, str]
) -> dict[str, Coding]:
    """The coding under the table's own spelling of each name, refusing a clash with a setting."""
    names, coding = Names(table.columns), {}
    labels = value_labels(spec) if spec.coding else {}
    for name, entry in spec.coding.items():
        column = names.find(name, by_number=False) or name  # It may be one half of a pair.
        role = declared.get(column)
        clashes = ["numeric"] if entry.codes else [] if entry.answers else ["categorical", "label"]
        if role in clashes:
            given = "levels" if entry.codes else "a low or a high"
            raise RoughdxError(
                f"The dictionary gives {column!r} {given}, and {setting(str(role))} names it. "
                "Remove one of the two."
            )
        if column in table.columns:
            codes = as_in_cells(entry.codes, table[column], labels.get(column, {}))
            entry = entry.model_copy(update={"codes": codes})
        coding[column] = entry
    return coding


def as_in_cells(codes: Sequence[str], cells: pl.Series, labels: Mapping[str, str]) -> list[str]:
    """Replace codes by the value labels of a statistical file, if its cells were read as those."""
    if not labels or not cells.cast(pl.String).is_in(list(map(str.strip, labels.values()))).any():
        return list(codes)
    by_key = {value_key(code): tidy(label) for code, label in labels.items()}
    return [by_key.get(value_key(code), code) for code in codes]


def with_answers_coded(table: pl.DataFrame, coding: Mapping[str, Coding]) -> pl.DataFrame:
    """Write yes and no as the dictionary's codes, before anything can take No for 0."""
    for name, entry in coding.items():
        if entry.codes and entry.answers and table.schema.get(name) in (pl.String, pl.Boolean):
            coded = in_words_of(table[name].cast(pl.String), entry.codes, entry.answers)
            if coded.drop_nulls().n_unique() > 1:  # A lone yes among blanks stays a tick.
                table = table.with_columns(coded)
    return table


def places_among(
    levels: Sequence[str], codes: Sequence[str], answers: Mapping[str, bool]
) -> list[int | None]:
    """Each level's place in `codes`, where any spelling of yes or no stands for the others."""
    return codes_of(
        in_words_of(pl.Series(levels, dtype=pl.String), codes, answers), codes
    ).to_list()


def as_coded(
    columns: Mapping[str, Column], coding: Mapping[str, Coding], rows: np.ndarray, spec: Data
) -> dict[str, Column]:
    """Put categories in the dictionary's order, and refuse every value that it does not allow."""
    columns, faults, names = dict(columns), [], Names(columns)
    for name, entry in coding.items():
        found = names.find(name, by_number=False)
        if found is None or not columns[found].is_feature:
            continue
        try:
            apply = _with_levels if entry.codes else _with_limits
            columns[found] = apply(columns[found], entry, rows, spec)
        except RoughdxError as fault:
            faults.append(f"{spec.path}, column {found!r}: {fault}")
    if faults:
        raise RoughdxError("\n".join(faults))
    return columns


def _with_levels(column: Column, coding: Coding, rows: np.ndarray, spec: Data) -> Column:
    if column.levels is None:
        raise RoughdxError("it is one half of a pair of numbers, so it can have no levels.")
    if column.reading.ticks:  # Its two levels are a blank and a tick, whatever their codes.
        return column
    places = places_among(column.levels, coding.codes, coding.answers)
    if left_out := [level for level, place in enumerate(places) if place is None]:
        listed = ", ".join(quoted(column.levels[level]) for level in left_out[:10])
        raise RoughdxError(
            f"the dictionary's levels ({', '.join(coding.codes)}) leave out {listed}, first in "
            f"data row {rows[np.isin(column.values, left_out)][0]}. Add the level, mend the cell, "
            f"or list a mark for a missing value in {setting('missing')}."
        )
    # A level that no case has is left out, so that it is new to a model that meets it.
    present, renumbered = np.unique(np.array(places), return_inverse=True)
    values = np.r_[renumbered, np.nan][np.nan_to_num(column.values, nan=-1).astype(int)]
    are_numbers = not any(value_key(code)[0] for code in coding.codes)
    possible = coding.codes if are_numbers else []
    reading = replace(column.reading, possible=possible, answers=coding.answers)
    levels = [coding.codes[place] for place in present]
    return replace(column, values=values, levels=levels, reading=reading)


def _with_limits(column: Column, coding: Coding, rows: np.ndarray, spec: Data) -> Column:
    if column.levels is not None:
        raise RoughdxError("it holds categories, and the dictionary gives it a low or a high.")
    reading = replace(column.reading, low=coding.low, high=coding.high)
    if (wrong := beyond_limits(column.values, reading)).any():
        raise RoughdxError(
            impossible_rows(f"{column.values[wrong][0]:.12g}", rows[wrong], reading)
            + f" Mend the cell or the dictionary, or list a mark in {setting('missing')}."
        )
    return replace(column, reading=reading)


def beyond_limits(values: np.ndarray, reading: ColumnReading) -> np.ndarray:
    low = -np.inf if reading.low is None else reading.low
    return (values < low) | (values > (np.inf if reading.high is None else reading.high))


def allowed(reading: ColumnReading) -> str:
    """What the dictionary allows in a column, in words.

    >>> allowed(ColumnReading(low=0, high=120)), allowed(ColumnReading(low=0.5))
    ('0 to 120', '0.5 or more')
    """
    if reading.possible:
        return ", ".join(reading.possible)
    if reading.low is None:
        return f"{reading.high:.12g} or less"
    return f"{reading.low:.12g} " + (
        "or more" if reading.high is None else f"to {reading.high:.12g}"
    )


def impossible_rows(first_value: str, rows: np.ndarray, reading: ColumnReading) -> str:
    others = f" {len(rows):,} rows have such a value." if len(rows) > 1 else ""
    return (
        f"{first_value} in data row {rows[0]} is not possible: the dictionary allows "
        f"{allowed(reading)}.{others}"
    )
