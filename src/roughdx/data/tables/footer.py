"""Legends, totals and other notes that stand beneath a table's cases."""

import re
from collections.abc import Container

import polars as pl

from roughdx.data.tables.marks import without_usual_marks
from roughdx.data.tables.spelling import value_key

MOST_NOTES, FEWEST_CASES = 50, 5
_SAMPLE = 1000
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
    """Blank the notes, so that they are counted among the rows without a label.

    A note has a heading such as `Total`, or else both a label that is no class and cells unlike a
    case's. `classes` has the keys of the labels that the settings name.
    """
    depth = min(MOST_NOTES, len(table) // 2)
    if len(table) - depth < FEWEST_CASES:
        return table
    end = without_usual_marks(table.tail(_SAMPLE))
    cases = end[:-depth]
    usual_cells = sum(column.count() for column in cases) / len(cases)
    notes, doubtful, headings = list[int](), list[int](), 0
    for back in range(1, depth + 1):
        row = {name: cell for name, cell in end.row(-back, named=True).items() if cell is not None}
        at = len(table) - back
        heading, is_sparse = _heading(row, table), len(row) <= usual_cells / 2
        has_odd_label = (
            label in row
            and value_key(row[label]) not in classes
            and (table[label] == row[label]).sum() <= 2
        )
        headings += bool(_DOUBTFUL_HEADING.fullmatch(heading))
        if (
            _HEADING.fullmatch(heading)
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


def _heading(row: dict[str, str], table: pl.DataFrame) -> str:
    """The row's first cell, unless it is a value that its column has elsewhere too."""
    name, cell = next(iter(row.items()), (None, ""))
    return cell.casefold() if name and (table[name] == cell).sum() == 1 else ""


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
