"""What became of each row and each column of a source."""

from dataclasses import dataclass, field
from typing import Literal

import polars as pl

Type = Literal["number", "category", "text", "date", "empty", "stray", "bookkeeping"]


@dataclass(frozen=True)
class ColumnAccount:
    """How one column was read, and the role that it was given.

    Counts are over the cases. `reason` goes into reports, so it quotes no cell and no digit.

    `suspect` says why a feature may be known only after the outcome, if it may.
    `coded` counts the cells that held one of `codes` and are now missing. `odd_zeros` counts zeros
    that lie far below the other values, and `outliers` has the data rows of wild values.
    """

    name: str
    type: Type
    role: Literal["feature", "label", "id", "set aside"]
    reason: str = ""
    missing: int = 0
    censored: int = 0
    gives_away: bool = False
    suspect: str = ""
    gaps_predict: bool = False
    codes: tuple[float, ...] = ()
    coded: int = 0
    odd_zeros: int = 0
    outliers: tuple[int, ...] = ()
    unit: str | None = None


@dataclass(frozen=True)
class Grouping:
    """How the rows of one patient were found. `blank` counts the cases that have no id.

    `copies` says that rows with different ids were joined too, because they are equal.
    """

    by: Literal[
        "nothing", "declared none", "id", "behaviour", "equal rows", "image", "file name"
    ] = "nothing"
    column: str | None = None
    pattern: str | None = None
    filled_down: bool = False
    blank: int = 0
    copies: bool = False


@dataclass(frozen=True)
class Account:
    """What became of every row and column of a table.

    `flags` has a line for each data row of the file: `row`, and a Boolean for each remark.

    `columns` are in the file's order. `ids` has what each case shares with the others of its
    patient, if a column says so. No study may be run while there are `questions`.
    """

    flags: pl.DataFrame
    columns: list[ColumnAccount]
    ids: pl.Series | None
    grouping: Grouping = field(default_factory=Grouping)
    questions: list[str] = field(default_factory=list)
