"""One sheet of an Excel workbook."""

from functools import partial
from pathlib import Path
from zipfile import BadZipFile, ZipFile, is_zipfile

import fastexcel
import polars as pl

from roughdx.errors import RoughdxError, choices
from roughdx.tables.grid import Grid, require_bytes, require_size, trimmed
from roughdx.tables.header import TOP, row_naming
from roughdx.tables.numbers import POINT_OR_THOUSANDS
from roughdx.tables.spec import Data, setting
from roughdx.tables.spelling import name_key


def read_workbook(spec: Data, wanted: list[str]) -> Grid:
    try:
        if is_zipfile(spec.path):
            with ZipFile(spec.path) as archive:
                require_bytes(spec.path, sum(part.file_size for part in archive.infolist()))
        book = fastexcel.read_excel(Path(spec.path).read_bytes())
        name = _sheet(book, spec, wanted)
        load = partial(book.load_sheet, name, header_row=None, skip_rows=0)
        sheet = load(dtypes="string")
        require_size(spec.path, sheet.height * sheet.width, sheet.width)
        views = (
            sheet.to_polars(),
            load(dtypes="float").to_polars(),
            load(dtypes="boolean").to_polars(),
        )
    except (fastexcel.FastExcelError, BadZipFile, pl.exceptions.PanicException):
        raise RoughdxError(
            f"{spec.path} cannot be opened as a workbook. Is it cut short, or under a password?"
        ) from None
    return Grid.of(pl.DataFrame([_exact(*column) for column in zip(*views, strict=True)]))


def _exact(text: pl.Series, number: pl.Series, truth: pl.Series) -> pl.Series:
    """fastexcel's text has nine decimals at most; its numbers have lost their leading zeros."""
    rounded = (text.cast(pl.Float64, strict=False) != number).fill_null(False)
    text = trimmed(number.cast(pl.String).zip_with(rounded, text)).alias(text.name)
    # Only a number cell has a truth value. A fourth decimal shows that its point is a decimal one.
    padded = text.str.contains(POINT_OR_THOUSANDS).fill_null(False) & truth.is_not_null()
    return (text + "0").zip_with(padded, text)


def _sheet(book: fastexcel.ExcelReader, spec: Data, wanted: list[str]) -> str:
    names = book.sheet_names
    if spec.sheet is not None:
        known = {str(at): name for at, name in enumerate(names, 1)}
        known |= {name_key(name): name for name in names}
        if name_key(spec.sheet) not in known:
            reason = f"{setting('sheet')} names no sheet of {spec.path}."
            raise RoughdxError(f"{reason} {choices(spec.sheet, names)}")
        return known[name_key(spec.sheet)]
    if len(names) == 1:
        return names[0]
    sheets = (book.load_sheet(name, header_row=None, n_rows=TOP, dtypes="string") for name in names)
    tops = {one.name: one.to_polars() for one in sheets if one.height and one.visible == "visible"}
    naming = [name for name, top in tops.items() if row_naming(top.rows(), wanted) is not None]
    likely = naming or list(tops) or names
    if len(likely) > 1:
        raise RoughdxError(
            f"{spec.path} has several sheets that could be the table. Choose one with "
            f"{setting('sheet')}: {', '.join(likely)}."
        )
    return likely[0]
