"""One column of a table, once it has been read."""

from dataclasses import dataclass, field

import numpy as np

from roughdx.data.tables.account import ColumnAccount
from roughdx.data.tables.cases import ColumnReading
from roughdx.data.tables.identifiers import (
    Identifier,
)

MAX_LEVELS = 50


@dataclass(frozen=True)
class Column:
    """One column's values, with the account of how it was read.

    `values` and `levels` are those of a feature, as in `Cases`.

    `declared` is the setting that lists the column. `whole` says that it has only whole numbers.
    """

    account: ColumnAccount
    values: np.ndarray = field(default_factory=lambda: np.empty(0))
    levels: list[str] | None = None
    identifier: Identifier | None = None
    declared: str | None = None
    whole: bool = False
    reading: ColumnReading = field(default_factory=ColumnReading)

    @property
    def is_feature(self) -> bool:
        return self.account.role == "feature"


def could_be_id(column: Column) -> bool:
    if column.identifier or column.declared == "id":
        return True
    is_undeclared = column.declared in (None, "ignore")
    return is_undeclared and (column.whole or column.account.type in ("category", "text"))
