"""Read new cases into the features of a model that is already fitted."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from roughdx.errors import RoughdxError
from roughdx.tables.numbers import NumberReader
from roughdx.tables.reading import advice, read_table
from roughdx.tables.spec import Data
from roughdx.tables.spelling import Names, codes_of


@dataclass(frozen=True)
class NewCases:
    """Every data row, in order. `unseen` marks a category that the model has not met; it is NaN
    in `X`. `ids` and `labels` are text, or None if the file lacks their column.
    """

    X: np.ndarray
    unseen: np.ndarray
    ids: pl.Series | None
    labels: pl.Series | None


def read_new(spec: Data, features: list[str], levels: list[list[str] | None]) -> NewCases:
    table = read_table(spec, features)
    return as_new(table, np.arange(1, len(table) + 1), spec, features, levels)


def as_new(
    table: pl.DataFrame,
    rows: np.ndarray,
    spec: Data,
    features: list[str],
    levels: list[list[str] | None],
) -> NewCases:
    """`rows` are the numbers that the table's lines have in the file."""
    names = Names(table.columns)
    found = {feature: column for feature in features if (column := names.find(feature))}
    if absent := [feature for feature in features if feature not in found]:
        raise RoughdxError(
            f"{spec.path} lacks columns that the model needs: {', '.join(map(repr, absent))}. "
            f"{advice(table.columns)}".strip()
        )
    reader = NumberReader(table, rows, spec)
    X = np.empty((len(table), len(features)))
    unseen = np.zeros(X.shape, dtype=bool)
    for place, (feature, known) in enumerate(zip(features, levels, strict=True)):
        cells = table[found[feature]]
        if known is None:
            numbers = reader.read(cells)
            reader.require(cells, numbers)
            reader.require_range(cells, numbers)
            X[:, place] = numbers.values
        else:
            codes = codes_of(cells.cast(pl.String), known)
            X[:, place] = codes.cast(pl.Float64).to_numpy()
            unseen[:, place] = (codes.is_null() & cells.is_not_null()).to_numpy()

    def text(name: str | None) -> pl.Series | None:
        column = names.find(name)
        return None if column is None else table[column].cast(pl.String)

    return NewCases(X, unseen, text(spec.id), text(spec.label))
