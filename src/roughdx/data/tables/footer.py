"""Legends, totals and other notes that stand beneath a table's cases."""

import re
from collections.abc import Container

import numpy as np
import polars as pl

from roughdx.data.tables.marks import without_usual_marks
from roughdx.data.tables.spelling import value_key

MOST_NOTES, FEWEST_CASES = 50, 5
_SAMPLE, _MOST_SUMMARIES, _SUMMED_COLUMNS = 1000, 5, 30
# What may follow a heading, as in "Mean (n=200)" or "Mean ± SD".
_QUALIFIER = re.compile(r"\s*(?:[(（\[±]|\+/?-|,? n ?=).*")
_HEADING = re.compile(
    r"(?:(?:grand |sub)?totals?|sum|mean|average|avg|median|sd|std|st\.? ?dev|standard deviation"
    r"|minimum|maximum|count|key|legend|notes?"
    r"|summe|gesamt|insgesamt|mittelwert|durchschnitt|anzahl|legende|somme|moyenne|médiane|légende"
    r"|suma|media|média|mediana|promedio|leyenda|soma|totale|somma|legenda|totaal|gemiddelde"
    r"|итого|всего|сумма|среднее|合计|总计|平均值?|均值|标准差|中位数|备注|合計)[ .:：]*"
)
# Each is also a given name or an ordinary value, so alone it proves nothing.
_DOUBTFUL_HEADING = re.compile(r"(?:min|max|n|mode|q[13]|[257][05]%)[ .:]*")


def without_footer(table: pl.DataFrame, label: str, classes: Container[object]) -> pl.DataFrame:
    """Blank the notes beneath the cases, so that they count as rows without a label.

    A note has a heading such as `Total`, or holds the sums or means of the rows above, or has both
    a label that is no class and cells unlike a case's. `classes` has
    the keys of the labels that the settings name.
    """
    depth = min(MOST_NOTES, len(table) // 2)
    if len(table) - depth < FEWEST_CASES:
        return table
    end = without_usual_marks(table.tail(_SAMPLE))
    cases = end[:-depth]
    usual_cells = sum(column.count() for column in cases) / len(cases)
    notes, doubtful, headings = list[int](), list[int](), 0
    summaries = _summaries(table, cases, label)
    for back in range(1, depth + 1):
        row = {name: cell for name, cell in end.row(-back, named=True).items() if cell is not None}
        at = len(table) - back
        heading, is_sparse = _heading(row, table, cases), len(row) <= usual_cells / 2
        has_odd_label = (
            label in row
            and value_key(row[label]) not in classes
            and (table[label] == row[label]).sum() <= 2
        )
        headings += bool(_DOUBTFUL_HEADING.fullmatch(heading))
        if (
            _HEADING.fullmatch(heading)
            or at in summaries
            or (_DOUBTFUL_HEADING.fullmatch(heading) and (notes or headings > 1))
            or (has_odd_label and (is_sparse or _is_unlike(row, cases, label)))
        ):
            notes, doubtful = [*notes, *doubtful, at], []
        elif is_sparse or _DOUBTFUL_HEADING.fullmatch(heading):
            doubtful.append(at)  # A note only if another stands above it.
        elif label in row:
            break
    if not notes:
        return table
    return table.with_columns(pl.when(~pl.int_range(pl.len()).is_in(notes)).then(pl.all()))


def _heading(row: dict[str, str], table: pl.DataFrame, cases: pl.DataFrame) -> str:
    """The row's first cell, unless it may be a category of its column, as a total resection is."""
    name, cell = next(iter(row.items()), (None, ""))
    if name is None:
        return ""
    above, heading = cases[name].drop_nulls(), _QUALIFIER.sub("", cell.casefold())
    among_numbers = _numbers(above).count() > 0.9 * len(above)
    among_ids = above.n_unique() == len(above) and _HEADING.fullmatch(heading)
    if (among_numbers or among_ids) and cell not in above:
        return heading  # It may stand once for each class.
    return cell.casefold() if (table[name] == cell).sum() == 1 else ""


def _summaries(table: pl.DataFrame, cases: pl.DataFrame, label: str) -> list[int]:
    """The last rows whose numbers are all the sums, or all the means, of the cases above them.

    An average patient is no summary, so one number must also be larger than any case has, or
    have more decimals.
    """
    start = max(FEWEST_CASES, len(table) - _MOST_SUMMARIES)
    names = [name for name in cases.columns[:_SUMMED_COLUMNS] if name != label]
    if not names:
        return []
    usual_numbers, usual_places = _numbers_and_decimals(cases[names])
    largest, most_places = np.fmax.reduce(usual_numbers), usual_places.max(axis=0)
    summary_rows: list[int] = []
    last = zip(*_numbers_and_decimals(table[start:][names]), strict=True)
    for at, (numbers, places) in enumerate(last, start):
        filled = np.flatnonzero(~np.isnan(numbers) & ~np.isnan(largest))
        if len(filled) < 2 or not ((places > most_places) | (numbers > largest))[filled].any():
            continue
        sums, means = True, True
        for column in filled:
            above = np.delete(_numbers(table[names[column]][:at]).to_numpy(), summary_rows)
            number, rounding = numbers[column], 0.51 * 0.1 ** min(int(places[column]), 6)
            sums &= abs(np.nansum(above) - number) <= rounding
            means &= abs(np.nanmean(above) - number) <= rounding
            if not (sums or means):
                break
        else:
            summary_rows.append(at)
    return summary_rows


def _numbers_and_decimals(table: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's number, or NaN, and how many decimals it has."""
    cells = pl.concat(table.get_columns())
    places = cells.str.extract(r"[.,]([0-9]*[1-9])").str.len_chars().fill_null(0)
    shape = table.width, table.height
    return _numbers(cells).to_numpy().reshape(shape).T, places.to_numpy().reshape(shape).T


def _is_unlike(row: dict[str, str], cases: pl.DataFrame, label: str) -> bool:
    """Whether most cells are of another kind or range, or the label and another are by kind."""
    other_kind, out_of_range = set[str](), set[str]()
    for name, cell in row.items():
        column = cases[name].drop_nulls()
        numbers, number = _numbers(column).drop_nulls(), _numbers(pl.Series([cell]))[0]
        if number is None:
            differs = len(numbers) > 0.9 * len(column)
        elif numbers.is_empty():
            differs = True
        else:
            differs = number % 1 != 0 and (numbers % 1 == 0).all()
            if (numbers < number).all() or (numbers > number).all():
                out_of_range.add(name)
        if differs:
            other_kind.add(name)
    unlike = (other_kind | out_of_range) - {label}
    return len(unlike) > (len(row) - 1) / 2 or (label in other_kind and len(other_kind) > 1)


def _numbers(cells: pl.Series) -> pl.Series:
    plain = cells.str.strip_chars("<>≤≥% ").str.replace(",", ".", literal=True)
    return plain.cast(pl.Float64, strict=False)
