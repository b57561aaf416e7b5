"""CSV and other delimited text, in any encoding."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import chardet
import numpy as np
import polars as pl
from clevercsv import Detector

from roughdx.data.tables.grid import Grid, require_size, trimmed
from roughdx.data.tables.signatures import SUPPORTED
from roughdx.data.tables.spec import Data, setting
from roughdx.errors import RoughdxError

# A table holds too few letters to tell one single-byte encoding from another.
ENCODINGS = [
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "gb18030",
    "cp1252",
]
DELIMITERS = [",", ";", "\t", "|", " "]
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 60, 200_000
_BATCH = 500_000
_AFTER_QUOTE = re.compile(r'" +(?=[,;\t|]|$)')


def read_delimited(spec: Data) -> Grid:
    lines = (_AFTER_QUOTE.sub('"', line) if '" ' in line else line for line in lines_of(spec))
    sample = list(islice(lines, _SAMPLE_LINES))
    delimiter = spec.separator or _delimiter(sample)
    raw = Path(spec.path).read_bytes()
    require_size(spec.path, raw.count(delimiter.encode()) + raw.count(b"\n"), 0)
    del raw
    quote = _quote(sample, delimiter)
    return gridded(_rows(chain(sample, lines), spec.path, delimiter, quote), spec.path)


def lines_of(spec: Data) -> Iterator[str]:
    path = Path(spec.path)
    try:
        with path.open(encoding=spec.encoding or _encoding(path)) as file:
            for line in file:
                yield line.removeprefix("\ufeff").replace("\0", "").replace("\x1a", "")
    except UnicodeError:
        raise RoughdxError(
            f"{path} cannot be decoded. It is cut short, or needs another {setting('encoding')}."
        ) from None


def _encoding(path: Path) -> str:
    raw = path.read_bytes()
    found = chardet.detect(raw, max_bytes=len(raw) + 1, include_encodings=ENCODINGS)["encoding"]
    if found is None:
        raise RoughdxError(
            f"{path} is not {SUPPORTED}, or it is cut short. "
            f"If it is text, name its encoding with {setting('encoding')}."
        )
    return found


def _delimiter(sample: list[str]) -> str:
    text = "".join(sample)[:_SAMPLE_CHARACTERS]
    dialect = Detector().detect(text[: text.rfind("\n") + 1] or text, delimiters=DELIMITERS)
    return (dialect and dialect.delimiter) or ","


def _quote(sample: list[str], delimiter: str) -> str:
    """Apostrophes quote only if whole fields stand in them, and no field just starts with one."""
    text, edge = "".join(sample), re.escape(delimiter)
    opened = re.findall(rf"(?m)(?:^|{edge}) *'", re.sub(r"(?<=\w)'", "", text))
    whole = re.findall(rf"(?m)(?:^|{edge}) *'(?:[^'\n]|'')*'(?={edge}|$)", text)
    double = re.search(rf'(?m)(?:^|{edge}) *"', text)
    return "'" if whole and len(whole) >= len(opened) and not double else '"'


def _rows(lines: Iterable[str], path: str, delimiter: str, quote: str) -> Iterator[list[str]]:
    """The standard parser, since polars pads a short row and so would hide a truncated file."""
    read = 0
    try:
        for row in csv.reader(
            lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=True
        ):
            read += 1
            yield row
    except csv.Error as error:
        raise RoughdxError(
            f"{path}, row {read + 1} of the file: a quotation mark is out of place or never "
            f"closed ({error}). Is the file cut short, or does it need {setting('delimiter')}?"
        ) from None


def gridded(rows: Iterable[list[str]], path: str) -> Grid:
    cells = pl.Series(dtype=pl.String)
    counts: list[int] = []
    batch: list[str] = []
    for row in rows:
        counts.append(len(row))
        batch += row
        if len(batch) >= _BATCH:
            cells.append(trimmed(pl.Series(batch, dtype=pl.String)))
            batch = []
    cells.append(trimmed(pl.Series([*batch, ""], dtype=pl.String)))
    fields = np.array(counts, dtype=int)
    width = int(fields.max(initial=0))
    require_size(path, len(fields) * width, width)
    starts, blank = np.cumsum(fields) - fields, len(cells) - 1
    cells = cells.rechunk()
    columns = {str(at): cells[np.where(at < fields, starts + at, blank)] for at in range(width)}
    return Grid.of(pl.DataFrame(columns), fields)
