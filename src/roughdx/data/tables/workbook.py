"""One sheet of an Excel workbook."""

import io
import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from pathlib import Path
from zipfile import ZipFile

import fastexcel
import numpy as np
import polars as pl

from roughdx.data.tables.grid import Grid, require_bytes, require_size, trimmed
from roughdx.data.tables.header import TOP, find_header_row
from roughdx.data.tables.numbers import POINT_OR_THOUSANDS
from roughdx.data.tables.sheet_layout import any_sheet_has, layout
from roughdx.data.tables.signatures import ZIP, unsupported
from roughdx.data.tables.spec import Data, setting
from roughdx.data.tables.spelling import name_key
from roughdx.errors import RoughdxError, choices

_ERROR_CELL = re.compile(rb'(<(?:\w+:)?c [^>]*\bt="e"[^>]*(?<!/)>.*?<(?:\w+:)?v>)[^<]*', re.S)
# calamine reads the first two, but cannot tell which of their cells show a percentage.
_OTHER_ARCHIVES = {
    "content.xml": "an OpenDocument file (ods)",
    "xl/workbook.bin": "a binary Excel workbook (xlsb)",
    "word/document.xml": "a Word document",
    "Index/Document.iwa": "an Apple Numbers document",
}


def read_workbook(spec: Data, wanted: list[str]) -> Grid:
    try:
        return _grid(_readable(Path(spec.path).read_bytes(), spec.path), spec, wanted)
    except (RoughdxError, OSError, MemoryError):
        raise
    except (Exception, pl.exceptions.PanicException):  # A damaged file can fail in any way.
        raise RoughdxError(
            f"{spec.path} cannot be opened as a workbook. Is it cut short, or under a password?"
        ) from None


def _readable(content: bytes, path: str) -> bytes:
    """Return a workbook's bytes with every error cell as #N/A, refusing archives of other kinds.

    calamine refuses a whole sheet for one error that it does not know, such as #SPILL!.
    """
    if not content.startswith(ZIP):  # An xls file may hold a zip archive, with its theme.
        return content
    with ZipFile(io.BytesIO(content)) as archive:
        require_bytes(path, sum(part.file_size for part in archive.infolist()))
        names = archive.namelist()
        for part in (part for part in _OTHER_ARCHIVES if part in names):
            raise unsupported(path, _OTHER_ARCHIVES[part])
        if not any(name.startswith("xl/") for name in names):
            raise unsupported(path, "a zip archive")
        if not any_sheet_has(archive, b't="e"'):
            return content
        with ZipFile(mended := io.BytesIO(), "w") as copy:
            for name in names:
                copy.writestr(name, _ERROR_CELL.sub(rb"\1#N/A", archive.read(name)))
    return mended.getvalue()


def _grid(content: bytes, spec: Data, wanted: list[str]) -> Grid:
    book = fastexcel.read_excel(content)
    name = _sheet(book, spec, wanted)

    @cache
    def view(dtype: fastexcel.DType) -> pl.DataFrame:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes=dtype)
        require_size(spec.path, sheet.height * sheet.width, sheet.width)
        return sheet.to_polars()

    if view("string").is_empty():
        return Grid.of(view("string"))
    left, merged, shown = layout(content, name)
    columns = [
        _as_shown(view, place, shown.get(left + place, [])) for place in range(view("string").width)
    ]
    height = len(columns[0])
    merged = [span for span in merged if 0 <= span[0] - left < len(columns)]  # Others are empty.
    origins = {column - left: np.arange(height) for column, _, _ in merged}
    for column, first, last in merged:
        origins[column - left][first : last + 1] = first
    return Grid.of(
        pl.DataFrame(
            [column[origins[at]] if at in origins else column for at, column in enumerate(columns)]
        )
    )


def _as_shown(view: Callable[..., pl.DataFrame], place: int, percent_rows: list[int]) -> pl.Series:
    """Return one column as text, with its full precision and its percentages as the sheet shows.

    It takes both of fastexcel's views: text has nine decimals at most, and numbers lose leading
    zeros.
    """
    text, number = view("string").to_series(place), view("float").to_series(place)
    rounded = (text.cast(pl.Float64, strict=False) != number).fill_null(False)
    text = trimmed(number.cast(pl.String).zip_with(rounded, text)).alias(text.name)
    padded = text.str.contains(POINT_OR_THOUSANDS).fill_null(False)
    if not percent_rows and not padded.any():
        return text
    is_number = view("boolean").to_series(place).is_not_null()  # Text has no truth value.
    # A fourth decimal shows that a number's point is a decimal one.
    text = (text + "0").zip_with(padded & is_number, text)
    rows = np.intersect1d(percent_rows, np.flatnonzero(is_number & number.is_not_null()))
    # Excel keeps fifteen digits. In decimal, because 0.07 * 100 is not 7.
    shown = [f"{Decimal(f'{value:.15g}').scaleb(2):.13f}%" for value in number[rows.astype(int)]]
    return text.scatter(rows.astype(int), shown) if shown else text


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
    tops = {
        sheet.name: Grid.of(sheet.to_polars()).cells.rows()
        for sheet in sheets
        if sheet.height and sheet.visible == "visible"
    }
    headers = {name: find_header_row(rows, wanted) for name, rows in tops.items()}
    naming = [name for name, at in headers.items() if at is not None]
    with_cases = [name for name, at in headers.items() if at is not None and tops[name][at + 1 :]]
    likely = with_cases or naming or list(tops) or names
    if len(likely) > 1:
        raise RoughdxError(
            f"{spec.path} has several sheets that could be the table. Choose one with "
            f"{setting('sheet')}: {', '.join(likely)}."
        )
    return likely[0]
