"""A file's cells before its header is known, and the limits on their number."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from roughdx.errors import RoughdxError

MAX_BYTES = 1_000_000_000
MAX_CELLS = 50_000_000
MAX_COLUMNS = 20_000


@dataclass(frozen=True)
class Grid:
    """The cells of a file as trimmed text, null where blank, without the blank rows.

    `lines` are the rows' numbers in the file. `fields` counts each row's fields in delimited text,
    where a row can be too short.
    """

    cells: pl.DataFrame
    lines: np.ndarray
    fields: np.ndarray | None = None

    @classmethod
    def of(cls, cells: pl.DataFrame, fields: np.ndarray | None = None) -> "Grid":
        if not cells.width:
            return cls(cells, np.arange(0))
        if not all(column.has_nulls() for column in cells):
            return cls(cells, np.arange(1, len(cells) + 1), fields)
        kept = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
        at = np.flatnonzero(kept.to_numpy())
        return cls(cells.filter(kept), at + 1, None if fields is None else fields[at])


def trimmed(cells: pl.Series) -> pl.Series:
    cells = cells.str.strip_chars()
    return cells.set(cells == "", None)


def require_bytes(path: str, size: int) -> None:
    if size > MAX_BYTES:
        raise RoughdxError(f"{path} holds more than the limit of {MAX_BYTES:,} bytes.")


def require_size(path: str, cells: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise RoughdxError(f"{path} has {columns:,} columns; the limit is {MAX_COLUMNS:,}.")
    if cells > MAX_CELLS:
        raise RoughdxError(f"{path} has more than the limit of {MAX_CELLS:,} cells.")
