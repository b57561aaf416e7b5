"""What became of each row and each column of a source."""

from dataclasses import dataclass
from typing import Literal

import polars as pl

Type = Literal["number", "category", "text", "date", "empty"]


@dataclass(frozen=True)
class ColumnAccount:
    """Counts are over the cases. `reason` goes into reports, so it has no cell and no digit."""

    name: str
    type: Type
    role: Literal["feature", "label", "id", "set aside"]
    reason: str = ""
    missing: int = 0
    censored: int = 0
    gives_away: bool = False


@dataclass(frozen=True)
class Account:
    """`flags` has a line for each data row of the file: `row`, and a Boolean for each remark.

    `columns` are in the file's order. `ids` has each case's id as text.
    """

    flags: pl.DataFrame
    columns: list[ColumnAccount]
    ids: pl.Series | None
