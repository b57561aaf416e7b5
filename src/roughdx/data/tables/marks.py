"""Marks that stand for a missing value: the usual ones, the user's, and codes such as -999."""

import re
from collections.abc import Iterable

import numpy as np
import polars as pl

from roughdx.data.tables.numbers import MISSING

_NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d+)?|[.,]\d+)(?:e[+-]?\d+)?")
# Nines, with the neighbours that questionnaires use for "refused" and "not asked".
_CODE = re.compile(r"-?(?:9+[678]?|8{2,}|7{2,}|9{2,}\.9+|9\.9{2,})|-[178]|-1{3,}|-10{3,}|-32768")


def without_usual_marks(table: pl.DataFrame) -> pl.DataFrame:
    """Blank the cells that say `NA` or the like."""
    texts = table.select(pl.col(pl.String))
    # No mark but a lone point starts with a digit, a minus or a point, and comparing is quick.
    text = pl.all()
    numeric = texts.select(((text >= "-") & (text < ":") & (text != ".")).all())
    others = (texts[column.name] for column in numeric if not column.item())
    return table.with_columns(
        pl.when(~pl.lit(cells).str.to_lowercase().is_in(MISSING)).then(cells).alias(cells.name)
        for cells in others
    )


def is_number(mark: str) -> bool:
    return bool(_NUMBER.fullmatch(mark.strip().lower()))


def numbers_among(marks: Iterable[str]) -> list[float]:
    return [float(mark.replace(",", ".")) for mark in marks if is_number(mark)]


def without_marks(column: pl.Series, marks: Iterable[str]) -> pl.Series:
    """Blank the cells that equal a mark, ignoring case. A number matches any spelling of itself."""
    marks = [mark.strip().lower() for mark in marks]
    if not marks:
        return column
    numbers = numbers_among(marks)
    if column.dtype != pl.String:
        return column.set(column.cast(pl.Float64).is_in(numbers), None) if numbers else column
    marked = column.str.to_lowercase().is_in(marks)
    if numbers:
        values = column.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
        marked |= values.is_in(numbers)
    return column.set(marked.fill_null(False), None)


def is_code(value: float, low: float, high: float) -> bool:
    """Whether a value has the form of a code, and lies far outside values from `low` to `high`.

    >>> is_code(-9, 0, 140), is_code(99, 15, 48), is_code(99, 18, 90), is_code(-1, 0, 1)
    (True, True, False, False)
    """
    span, gap = high - low, max(low - value, value - high)
    if gap <= 0 or (value > high) != (value > 0) or not _CODE.fullmatch(f"{value:.12g}"):
        return False
    if span <= 0:  # One value sets no scale, and -1 or 9 beside it may be a second answer.
        return value < -1 < 0 <= low or value > 50 * max(high, 1)
    if value == -1:
        return low > 0
    return value < 0 <= low or gap >= (span / 4 if abs(value) > 700 else span)


def codes_in(distinct: np.ndarray, counts: np.ndarray, known: Iterable[float] = ()) -> list[float]:
    """Find the missing-value codes among a column's sorted, distinct values.

    At least one of them must repeat, or be `known` from another column.
    """

    def run(values: np.ndarray) -> int:
        shaped = [bool(_CODE.fullmatch(f"{value:.12g}")) for value in values[:4]]
        return [*shaped, False].index(False)

    # Either end may hold several codes. The most that all lie far from the rest are taken.
    ends = [
        (low, high) for low in range(run(distinct) + 1) for high in range(run(distinct[::-1]) + 1)
    ]
    for low, high in sorted(ends[1:], key=lambda end: (sum(end), end), reverse=True):
        rest = distinct[low : len(distinct) - high]
        outside = [*range(low), *range(len(distinct) - high, len(distinct))]
        if len(rest) and all(is_code(distinct[at], rest[0], rest[-1]) for at in outside):
            sure = counts[outside].max() > 1 or np.isin(distinct[outside], list(known)).any()
            return distinct[outside].tolist() if sure else []
    # A column may hold nothing but a code.
    return (
        distinct.tolist() if np.isin(distinct, [code for code in known if code < -1]).all() else []
    )
