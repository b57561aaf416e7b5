"""CSV and other delimited text, in any encoding."""

import csv
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import chain, dropwhile, islice
from pathlib import Path

import numpy as np
import polars as pl

from roughdx.data.tables.grid import MAX_CELLS, Grid, require_size, trimmed
from roughdx.data.tables.signatures import SUPPORTED
from roughdx.data.tables.spec import Data, setting
from roughdx.data.tables.splitting import split_plain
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
_MOST_COMMENTS = 500
_BATCH = 500_000
_AFTER_QUOTE = re.compile(rb'" +(?=[,;\t|\n])')
# The cells of some rows, and how many each row has.
Batch = tuple[pl.Series, list[int]]


def read_delimited(spec: Data) -> Grid:
    content = _content(spec)
    if b'"' in content:
        content = _AFTER_QUOTE.sub(b'"', content)
    lines = _lines(content)
    start = list(islice(lines, _MOST_COMMENTS + _SAMPLE_LINES))
    # The punctuation of a comment says nothing of the table's.
    sample = (list(dropwhile(lambda line: line.startswith("#"), start)) or start)[:_SAMPLE_LINES]
    delimiter = spec.separator or _delimiter(sample)
    if len(content) > MAX_CELLS:
        require_size(spec.path, _count(content, delimiter) + _count(content, "\n"), 0)
    quote = _quote(sample, delimiter)
    return split_plain(content, spec.path, delimiter, quote) or grid_of_rows(
        _rows(chain(start, lines), spec.path, delimiter, quote), spec.path
    )


def lines_of(spec: Data) -> Iterator[str]:
    return _lines(_content(spec))


def _lines(content: bytes) -> Iterator[str]:
    return map(bytes.decode, BytesIO(content))


def _count(content: bytes, character: str) -> int:
    if not character.isascii():
        return content.count(character.encode())
    return sum(int(np.count_nonzero(block == ord(character))) for block in _blocks(content))


def _blocks(content: bytes) -> list[np.ndarray]:
    """Signed bytes, in pieces that fit the processor's cache. All but ASCII is negative."""
    return np.split(np.frombuffer(content, np.int8), range(_BATCH, len(content), _BATCH))


def _content(spec: Data) -> bytes:
    """A file's text as UTF-8, with a line feed alone at the end of every line."""
    path = Path(spec.path)
    content = path.read_bytes()
    if spec.encoding or not _is_ascii_text(content):
        try:
            content = content.decode(spec.encoding or _encoding(path, content)).encode()
        except UnicodeError:
            raise RoughdxError(
                f"{path} cannot be decoded. It is cut short, or needs another "
                f"{setting('encoding')}."
            ) from None
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if BOM_UTF8[:1] in content:
        content = content.removeprefix(BOM_UTF8).replace(b"\n" + BOM_UTF8, b"\n")
    for filler in (b"\0", b"\x1a"):
        if filler in content:
            content = content.replace(filler, b"")
    return content + b"\n" if content and not content.endswith(b"\n") else content


def _is_ascii_text(content: bytes) -> bool:
    """Whether every byte is printable ASCII, a tab or a line's end, which needs no detection."""
    unprintable = (block[block < ord(" ")] for block in _blocks(content))
    return all(np.isin(found, list(b"\t\n\r")).all() for found in unprintable)


def _encoding(path: Path, raw: bytes) -> str:
    import chardet

    encoding = chardet.detect(raw, max_bytes=len(raw) + 1, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise RoughdxError(
            f"{path} is not {SUPPORTED}, or it is cut short. "
            f"If it is text, name its encoding with {setting('encoding')}."
        )
    return encoding


def _delimiter(sample: list[str]) -> str:
    text = "".join(sample)[:_SAMPLE_CHARACTERS]
    if not any(delimiter in text for delimiter in DELIMITERS[1:]):
        return ","  # Nothing else is possible, and importing the detector takes longer than a row.
    from clevercsv import Detector

    dialect = Detector().detect(text[: text.rfind("\n") + 1] or text, delimiters=DELIMITERS)
    return (dialect and dialect.delimiter) or ","


def _quote(sample: list[str], delimiter: str) -> str:
    """Detect the quote character.

    It is an apostrophe only if whole fields stand between apostrophes and none is left open.
    """
    text, edge = "".join(sample), re.escape(delimiter)
    opened = re.findall(rf"(?m)(?:^|{edge}) *'", re.sub(r"(?<=\w)'", "", text))
    whole = re.findall(rf"(?m)(?:^|{edge}) *'(?:[^'\n]|'')*'(?={edge}|$)", text)
    double = re.search(rf'(?m)(?:^|{edge}) *"', text)
    return "'" if whole and len(whole) >= len(opened) and not double else '"'


def _rows(lines: Iterable[str], path: str, delimiter: str, quote: str) -> Iterator[list[str]]:
    """Parse lines with the `csv` module, since polars pads short rows and would hide a cut file."""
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


def _batches(rows: Iterable[list[str]]) -> Iterator[Batch]:
    cells, counts = list[str](), list[int]()
    for row in rows:
        counts.append(len(row))
        cells += row
        if len(cells) >= _BATCH:
            yield pl.Series(cells, dtype=pl.String), counts
            cells, counts = [], []
    yield pl.Series(cells, dtype=pl.String), counts


def grid_of_rows(rows: Iterable[list[str]], path: str) -> Grid:
    cells, counts = pl.Series(dtype=pl.String), list[int]()
    for batch, lengths in _batches(rows):
        cells.append(trimmed(batch))
        counts += lengths
    cells.append(pl.Series([None], dtype=pl.String))
    fields = np.array(counts, dtype=int)
    width = int(fields.max(initial=0))
    require_size(path, len(fields) * width, width)
    starts, blank = np.cumsum(fields) - fields, len(cells) - 1
    cells = cells.rechunk()
    columns = {str(at): cells[np.where(at < fields, starts + at, blank)] for at in range(width)}
    return Grid.of(pl.DataFrame(columns), fields)
