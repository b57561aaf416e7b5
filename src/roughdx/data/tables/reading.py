"""Any supported file as a table with named columns."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from roughdx.data.tables.arff import read_arff
from roughdx.data.tables.delimited import read_delimited
from roughdx.data.tables.footer import without_footer
from roughdx.data.tables.grid import Grid, require_bytes
from roughdx.data.tables.header import with_header
from roughdx.data.tables.marks import without_usual_marks
from roughdx.data.tables.signatures import format_of
from roughdx.data.tables.spec import Data, setting
from roughdx.data.tables.spelling import Names, unnamed, value_key
from roughdx.data.tables.typed import read_parquet, read_statistical
from roughdx.data.tables.workbook import read_workbook
from roughdx.errors import RoughdxError


def read_table(spec: Data, expected: Sequence[str] = ()) -> pl.DataFrame:
    """Read a table as `read_cells` does, with null also for a cell that says `NA` or the like."""
    return without_usual_marks(read_cells(spec, expected))


def read_cells(spec: Data, expected: Sequence[str] = ()) -> pl.DataFrame:
    """Read a table with one line for each data row, and null for an empty cell.

    Cells are text, unless the format has typed numbers. `expected` are column names, besides those
    in `spec`, that help to find the sheet and the header.
    """
    path = Path(spec.path)
    if not path.is_file():
        raise RoughdxError(
            f"{path} is not a file." if path.exists() else f"There is no file {path}."
        )
    require_bytes(spec.path, path.stat().st_size)
    wanted = [*filter(None, (spec.label, spec.id or None)), *(spec.columns or ()), *expected]
    wanted += spec.time_columns
    match format_of(path):
        case "delimited":
            return _without_titles_and_notes(read_delimited(spec), spec, wanted)
        case "workbook":
            return _without_titles_and_notes(read_workbook(spec, wanted), spec, wanted)
        case "arff":
            table = read_arff(spec)
        case "parquet":
            table = read_parquet(spec)
        case form:
            table = read_statistical(spec, form)
    return table


def _without_titles_and_notes(grid: Grid, spec: Data, wanted: list[str]) -> pl.DataFrame:
    """Find the header and blank the footer of a text file or sheet, which may have titles and
    notes.
    """
    table = with_header(grid, spec, wanted)
    label = Names(table.columns).find(spec.label)
    classes = {
        value_key(name) for name in (*(spec.classes or ()), spec.positive, *spec.competing) if name
    }
    return table if label is None else without_footer(table, label, classes)


def missing_column_advice(columns: list[str]) -> str:
    """What may have gone wrong when a table with these columns lacks one that is wanted."""
    if len(columns) == 1:
        return f"Only one column was found: set {setting('delimiter')}."
    if columns == [unnamed(place + 1) for place in range(len(columns))]:
        return (
            f"No header was found: columns go by their numbers, unless {setting('header')} is set."
        )
    if not "".join(columns).isascii():
        return f"If these names are garbled, set {setting('encoding')}."
    return ""
