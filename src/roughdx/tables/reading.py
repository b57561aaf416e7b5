"""Any supported file as a table with named columns."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from roughdx.errors import RoughdxError
from roughdx.tables.arff import read_arff
from roughdx.tables.delimited import read_delimited
from roughdx.tables.grid import require_bytes, require_size, trimmed
from roughdx.tables.header import named, with_header
from roughdx.tables.numbers import MISSING
from roughdx.tables.spec import Data, setting
from roughdx.tables.spelling import unnamed, value_key
from roughdx.tables.workbook import read_workbook


def read_table(spec: Data, expected: Sequence[str] = ()) -> pl.DataFrame:
    """One line for each data row, with null for a missing cell.

    Cells are text, except that Parquet's numbers stay numbers. `expected` are column names,
    besides those in `spec`, that help to find the sheet and the header.
    """
    path = Path(spec.path)
    if not path.is_file():
        raise RoughdxError(
            f"{path} is not a file." if path.exists() else f"There is no file {path}."
        )
    require_bytes(spec.path, path.stat().st_size)
    with path.open("rb") as file:
        start = file.read(4)
    wanted = [*filter(None, (spec.label, spec.id)), *(spec.columns or ()), *expected]
    # Content decides, because many systems export text under the name .xls.
    if start == b"PAR1":
        table = _parquet(spec)
    elif start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        table = with_header(read_workbook(spec, wanted), spec, wanted)
    elif path.suffix.lower() == ".arff":
        table = read_arff(spec)
    else:
        table = with_header(read_delimited(spec), spec, wanted)
    return pl.DataFrame([_without_marks(column, spec) for column in table])


def advice(columns: list[str]) -> str:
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


def _parquet(spec: Data) -> pl.DataFrame:
    try:
        scan = pl.scan_parquet(Path(spec.path).resolve(), glob=False)
        rows, width = scan.select(pl.len()).collect().item(), len(scan.collect_schema())
        require_size(spec.path, rows * width, width)
        table = scan.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise RoughdxError(f"{spec.path} cannot be read as Parquet. Is it cut short?") from None
    if table.is_empty():
        raise RoughdxError(f"{spec.path} has no data rows.")
    return named(pl.DataFrame([_plain(column, spec) for column in table]), table.columns, spec)


def _plain(column: pl.Series, spec: Data) -> pl.Series:
    if column.dtype.is_integer():
        return column
    if column.dtype == pl.Float64:
        return column.fill_nan(None)
    if column.dtype.is_numeric():  # Through text, so that a 32-bit 0.1 stays 0.1.
        return column.cast(pl.String).cast(pl.Float64).fill_nan(None)
    try:
        return trimmed(column.cast(pl.String))
    except pl.exceptions.PolarsError:
        raise RoughdxError(
            f"{spec.path}, column {column.name!r}: its type, {column.dtype}, is neither number "
            "nor text. Save the table without it."
        ) from None


def _without_marks(column: pl.Series, spec: Data) -> pl.Series:
    numbers = [number for word, number, _ in map(value_key, spec.missing) if not word]
    if column.dtype != pl.String:
        return column.set(column.cast(pl.Float64).is_in(numbers), None) if numbers else column
    marks = [*MISSING, *(mark.strip().lower() for mark in spec.missing)]
    marked = column.str.to_lowercase().is_in(marks)
    if numbers:
        values = column.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
        marked |= values.is_in(numbers)
    return column.set(marked.fill_null(False), None)
