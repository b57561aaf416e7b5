"""Split delimited text with polars, where no quotation mark changes where a cell ends."""

import re

import numpy as np
import polars as pl

from roughdx.data.tables.grid import Grid, require_size, trimmed

_BLOCK = 2**18  # Of bytes, few enough to stay in the processor's cache.
_NEWLINE, _SPACE = b"\n "


def split_plain(content: bytes, path: str, delimiter: str, quote: str) -> Grid | None:
    """The cells that the `csv` module would find, or None if that takes a real parser.

    `content` is UTF-8, and each of its lines ends with a line feed alone.
    """
    if delimiter == " " or not delimiter.isascii():
        return None
    if quote.encode() in content:
        if not _are_needless(content, delimiter, quote):
            return None
        content = content.replace(quote.encode(), b"")
    # polars pads short rows, which would hide a cut file, so the fields are counted apart.
    fields, is_padded = _survey(content, ord(delimiter))
    width = int(fields.max(initial=0))
    require_size(path, len(fields) * width, width)
    # polars goes by the first line for the width, and by its first bytes for any compression.
    if not (content[:2].isalnum() and fields[0] == width):
        content = delimiter.encode() * max(width - 1, 1) + b"\n" + content
    cells = pl.read_csv(
        content, has_header=False, separator=delimiter, quote_char=None, infer_schema=False
    ).tail(len(fields))[:, :width]
    return Grid.of(pl.DataFrame(list(map(trimmed, cells))) if is_padded else cells, fields)


def _are_needless(content: bytes, delimiter: str, quote: str) -> bool:
    """Whether all quotation marks stand around whole cells that would be one cell without them."""
    inside = f"[^{re.escape(delimiter)}\n]"
    cell = f"{quote}(?<!{inside}{quote})[^{quote}{re.escape(delimiter)}\n]*{quote}(?!{inside})"
    cells = sum(1 for _ in re.finditer(cell.encode(), content))
    return 2 * cells == content.count(quote.encode())


def _survey(content: bytes, delimiter: int) -> tuple[np.ndarray, bool]:
    """Count each line's fields, and say whether a cell may start or end with white space."""
    fields, is_padded, start = [np.arange(0)], False, 0
    while start < len(content):
        end = content.find(b"\n", start + _BLOCK) + 1 or len(content)
        # As signed bytes, all that is not ASCII is negative, and so is taken for a space.
        block = np.frombuffer(content, np.int8, end - start, start)
        is_end = block == _NEWLINE
        is_edge = is_end | (block == delimiter)
        starts = np.r_[0, np.flatnonzero(is_end)[:-1] + 1]
        fields.append(np.add.reduceat(is_edge, starts, dtype=np.int32))
        if not is_padded and (is_space := (block <= _SPACE) & ~is_edge).any():
            beside = (is_space[1:] & is_edge[:-1]) | (is_space[:-1] & is_edge[1:])
            is_padded = bool(is_space[0] or beside.any())
        start = end
    return np.concatenate(fields), is_padded
