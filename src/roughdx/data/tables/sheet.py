"""A table whose columns are judged, but whose patients are not yet known."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from roughdx.data.tables.by_column import take_rows
from roughdx.data.tables.columns import Column
from roughdx.data.tables.copies import nearly_empty
from roughdx.data.tables.likeness import Likeness
from roughdx.data.tables.spec import setting
from roughdx.errors import RoughdxError


@dataclass(frozen=True)
class Sheet:
    """The columns and rows in which to look for patients.

    `cells` has the whole of each column that could be an id, and `at` the rows in question.

    `X` and `y` are of those rows, and the columns of `X` are named by `features`.
    """

    cells: pl.DataFrame
    at: np.ndarray
    columns: dict[str, Column]
    features: list[str]
    X: np.ndarray
    y: np.ndarray

    def one_row_each(self, keys: pl.Series | None) -> "Sheet":
        """Keep the first row of each patient, without nearly empty rows, whose likeness proves
        nothing.
        """
        first = ~nearly_empty(self.X)
        if keys is not None:
            first &= (keys.is_first_distinct() | keys.is_null()).to_numpy()
        if first.all() or not first.any():
            return self
        rows = np.flatnonzero(first)
        return replace(self, at=self.at[rows], X=take_rows(self.X, rows), y=self.y[rows])

    @cached_property
    def likeness(self) -> Likeness:
        is_number = np.array([self.columns[name].levels is None for name in self.features])
        return Likeness(self.X, is_number, self.y)


def id_keys(cells: pl.Series, pattern: str | None = None, filled_down: bool = False) -> pl.Series:
    """Normalise ids, so that those of one patient are equal however they are typed."""
    ids = cells.cast(pl.String)
    if pattern and ids.count():
        stems = {id: re.search(pattern, id) for id in ids.drop_nulls().unique()}
        for id in sorted(id for id, stem in stems.items() if not stem):
            raise RoughdxError(
                f"{setting('id_pattern')} finds no id in {id!r}, in the column {cells.name!r}."
            )
        ids = ids.replace({id: stem[min(1, stem.re.groups)] for id, stem in stems.items() if stem})
    if not filled_down and ids.str.contains("^[1-9][0-9]*$").all():
        return ids
    keys = ids.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s", "")
    keys = keys.str.replace(r"^0*([0-9]+)(?:[.,]0+)?$", "$1")
    return keys.fill_null(strategy="forward") if filled_down else keys


def typed_once(cells: pl.Series) -> bool:
    """Whether a column has blanks and hardly a repeat, like an id typed on first visits only."""
    known = cells.drop_nulls()
    if not 1 < len(known) < len(cells) or not cells.head(2).count():
        return False
    return known.n_unique() > 0.9 * len(known)


def runs_of(cells: pl.Series) -> np.ndarray:
    """Number the runs of rows, where a run is a filled cell and the blanks beneath it."""
    return cells.is_not_null().cum_sum().to_numpy().astype(float)
