"""Find the header among a file's first rows, and name the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np
import polars as pl

from roughdx.data.tables.grid import Grid
from roughdx.data.tables.numbers import MISSING, NO_NUMBER
from roughdx.data.tables.spec import Data, setting
from roughdx.data.tables.spelling import name_key, quoted, repeated, tidy, unnamed
from roughdx.errors import RoughdxError

Row = Sequence[str | None]
TOP = 50
_NUMBER = re.compile(r"[<>≤≥=+\-− ]*[.,]?\d[\d., ]*([eE][+-]?\d+)?%?")


def with_header(grid: Grid, spec: Data, wanted: list[str]) -> pl.DataFrame:
    """The data rows under their names. `wanted` are names that a header is likely to hold."""
    if grid.cells.is_empty():
        raise RoughdxError(f"{spec.path} is empty.")
    if isinstance(spec.header, bool | None):
        grid = _without_comments(grid, spec, wanted)
    grid = _with_whole_notes(grid)
    at, is_header = _first_row(grid, spec, wanted)
    names, start = _headings(grid, at, spec, wanted) if is_header else ([], at)
    body = grid.cells[start:]
    if body.is_empty():
        raise RoughdxError(f"{spec.path} has a header but no data rows.")
    used = max(place for place, column in enumerate(body, 1) if column.count())
    usual = body.width if grid.fields is None else int(np.bincount(grid.fields[start:]).argmax())
    if not is_header:
        require_fields(grid, start, min(used, usual), usual, spec)
        if spec.columns and not min(used, usual) <= len(spec.columns) <= usual:
            raise RoughdxError(
                f"{spec.path} has no header and {min(used, usual)} columns, but data.columns "
                f"names {len(spec.columns)}. Give the file a header row."
            )
        names = spec.columns or [None] * usual
        return with_column_names(body[:, : len(names)], names)

    width = body.width if grid.fields is None else int(grid.fields[at])
    if used == usual == width + 1 and body.to_series().is_unique().all():
        # R's write.table leaves out the row names' field.
        names, width = [None, *names[:-1]], usual
    last_named = max(place for place, name in enumerate(names, 1) if name)
    require_fields(grid, start, last_named, width, spec)
    width = max(last_named, used)
    return with_column_names(body[:, :width], names[:width])


def _without_comments(grid: Grid, spec: Data, wanted: list[str]) -> Grid:
    """Drop the leading rows that start with `#`, except for a header that is written so."""
    first = grid.cells.to_series()
    if not (first[0] or "").startswith("#"):
        return grid
    marked = (first.str.starts_with("#") & ~first.str.to_lowercase().is_in(MISSING)).fill_null(
        False
    )
    count = marked.arg_min() or 0
    if not count or marked[count:].sum() > (len(marked) - count) / 2:
        return grid  # There are none, or ids are written as #12.
    comments, rows = grid.cells[:count].rows(), grid.cells[count : count + TOP].rows()
    words, data = _header_evidence(rows[0], rows[1:], spec)
    start = count
    if find_header_row(rows, wanted) is None and (count == 1 or data or not words):
        at = find_header_row([*comments, *rows], wanted)
        start = count - 1 if at is None else at
    fields = None if grid.fields is None else grid.fields[start:]
    return Grid(grid.cells[start:], grid.lines[start:], fields)


def _with_whole_notes(grid: Grid) -> Grid:
    """Treat a closing note such as `(60 rows affected)` as a full row, and not as one cut short."""
    if grid.fields is None:
        return grid
    usual = int(np.bincount(grid.fields).argmax())
    end = len(grid.fields) - int((grid.fields[::-1] == usual).argmax())
    if end == len(grid.fields):
        return grid
    is_prose = grid.cells.to_series().str.contains(r"^#|\p{L}:? +\S").fill_null(False)
    if is_prose[end // 2 : end].any() or not is_prose[end:].all():
        return grid
    return replace(grid, fields=np.r_[grid.fields[:end], np.full(len(grid.fields) - end, usual)])


def with_column_names(body: pl.DataFrame, names: Row) -> pl.DataFrame:
    """Give the columns unique names. A name that repeats gets a number, as in `marker (2)`."""
    unique_names: dict[str, None] = {}
    seen = Counter[str]()
    for place, name in enumerate(names, 1):
        plain = unique = tidy(name or "") or unnamed(place)
        while unique in unique_names:
            seen[plain] += 1
            unique = repeated(plain, seen[plain] + 1)
        unique_names[unique] = None
    return pl.DataFrame(dict(zip(unique_names, body, strict=True)))


def _headings(grid: Grid, at: int, spec: Data, wanted: list[str]) -> tuple[Row, int]:
    """The names in the header at this row, with any second row of it, and where the cases start."""
    row, below = grid.cells.row(at), grid.cells[at + 1 : at + TOP].rows()
    if len(below) > 1 and _continues_header(row, below[0], below[1:], spec):
        return _merge_header_rows(row, below[0], wanted), at + 2
    if at:
        above, filled = grid.cells.row(at - 1), [cell for cell in row if cell]
        gaps = any(upper and not lower for upper, lower in zip(above, row, strict=True))
        is_title = not any(above[1:]) and not (
            gaps and find_header_row([above], wanted) is not None
        )
        if not is_title and (gaps or len(set(filled)) < len(filled)):
            return _merge_header_rows(above, row, wanted, lower_first=True), at + 1
    return row, at + 1


def _continues_header(header: Row, row: Row, below: Sequence[Row], spec: Data) -> bool:
    """Whether a row names parts of the header's groups, or describes its columns."""
    if any(_is_number(cell) for cell in row if cell):
        return False
    words, data = _header_evidence(row, below, spec)
    if data or not words:
        return False
    filled = [cell for cell in header if cell]
    parts = any(lower and not upper for upper, lower in zip(header, row, strict=True))
    if parts or len(set(filled)) < len(filled):
        return True
    # A row of units leaves the label blank, and is counted among the rows without one.
    return len(words) > 1 and all(lower for upper, lower in zip(header, row, strict=True) if upper)


def _merge_header_rows(upper: Row, lower: Row, wanted: list[str], lower_first: bool = False) -> Row:
    """Merge a header of two rows.

    A subheading that repeats is prefixed with its group's heading.
    """
    groups = pl.Series(upper, dtype=pl.String).fill_null(strategy="forward").to_list()
    widths, uses, keys = Counter(groups), Counter(lower), set(map(name_key, wanted))

    def name(top: str | None, group: str | None, subheading: str | None) -> str | None:
        if not subheading or subheading == top:
            return top
        if top and widths[top] == 1 and not lower_first and name_key(subheading) not in keys:
            return top  # Beneath it stands a unit or a description.
        return f"{group} {subheading}" if group and uses[subheading] > 1 else subheading

    return list(map(name, upper, groups, lower))


def require_fields(grid: Grid, start: int, fewest: int, most: int, spec: Data) -> None:
    """Refuse a data row that stops early, or that holds something past the last column."""
    if grid.fields is None:
        return
    wrong = grid.fields[start:] < fewest
    for column in grid.cells[start:].get_columns()[most:]:
        wrong |= column.is_not_null().to_numpy()
    if wrong.any():
        at = int(wrong.argmax())
        fields = grid.fields[start + at]
        opening = quoted(grid.cells[start + at, 0] or "")
        cut = fields < fewest and at == len(wrong) - 1
        raise RoughdxError(
            f"{spec.path}, data row {at + 1}, which starts {opening}, has {fields} fields where "
            f"{fewest} are expected. "
            + (
                "The file is cut short, or ends with a note that should be removed."
                if cut
                else f"Mend the row, or set {setting('delimiter')} or {setting('header')}."
            )
        )


def find_header_row(rows: Sequence[Row], wanted: list[str]) -> int | None:
    """The index of the first row that holds the most of the `wanted` column names, if any does."""
    keys = {name_key(name) for name in wanted if not _is_number(name)}
    filled = [[cell for cell in row if cell] for row in rows]
    usual = median(map(len, filled or [[]]))
    scores = {
        at: (matches, len(cells))
        for at, cells in enumerate(filled)
        if len(cells) > usual / 2
        and (matches := len(keys.intersection(name_key(cell) for cell in cells)))
    }
    return max(scores, key=lambda at: scores[at], default=None)


def _first_row(grid: Grid, spec: Data, wanted: list[str]) -> tuple[int, bool]:
    """Where the table starts, and whether that row is a header."""
    if spec.header and spec.header is not True:
        if spec.header not in grid.lines:
            raise RoughdxError(f"{setting('header')}: row {spec.header} of {spec.path} is empty.")
        return int(np.searchsorted(grid.lines, spec.header)), True
    rows = grid.cells.head(TOP).rows()
    at = find_header_row(rows, wanted)
    if at is not None and (spec.header is None or spec.header):
        return at, True
    at = _count_title_rows(rows)
    if spec.header is not None:
        return at, bool(spec.header)
    return at, _is_header(rows[at], rows[at + 1 :], int(grid.lines[at]), spec)


def _count_title_rows(rows: Sequence[Row]) -> int:
    """Count the leading rows that are mostly blank and hold nothing like the data below."""
    usual = median(sum(map(bool, row)) for row in rows[len(rows) // 2 :])
    for at, row in enumerate(rows[:-1]):
        cells = [cell for cell in row if cell]
        recurs = any(
            cell == other[place]
            for place, cell in enumerate(row)
            if cell
            for other in rows[at + 1 :]
        )
        if len(cells) > usual / 2 or _is_number(cells[0]) or recurs:
            return at
    return len(rows) - 1


def _is_header(row: Row, below: Sequence[Row], line: int, spec: Data) -> bool:
    """Whether a row is a header: it has words above numbers, or no cell that looks like data."""
    if len(row) > 3 and list(row) == [str(place) for place in range(len(row))]:
        return True  # What pandas writes for columns without names.
    words, data = _header_evidence(row, below, spec)
    if data and 0 < len(words) <= data:
        raise RoughdxError(
            f"{spec.path}, row {line} of the file, may be a header or a case: column {words[0][0]} "
            f"has {quoted(words[0][1])} above numbers, but other cells look like data. "
            f"Set {setting('header')} to true or false."
        )
    return bool(words) or not data


def _header_evidence(
    row: Row, below: Sequence[Row], spec: Data
) -> tuple[list[tuple[int, str]], int]:
    """The row's words above numbers, with their places, and how many of its cells are like data."""
    marks = {
        *MISSING,
        *NO_NUMBER,
        *(mark.lower() for column_marks in spec.marks.values() for mark in column_marks),
    }
    words, data = [], 0
    for place, cell in enumerate(row):
        if cell is None or cell.lower() in marks:
            continue
        column = [
            value for other in below if (value := other[place]) and value.lower() not in marks
        ]
        if _is_number(cell) or cell in column:
            data += 1
        elif sum(map(_is_number, column)) > len(column) / 2:
            words.append((place + 1, cell))
    return words, data


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))
