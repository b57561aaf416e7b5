"""Read new cases into the features of a model that is already fitted."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from roughdx.data.tables.cases import Cases, Conventions
from roughdx.data.tables.marks import is_code, without_marks
from roughdx.data.tables.numbers import NumberReader, Numbers, contradicts
from roughdx.data.tables.reading import advice, read_table
from roughdx.data.tables.spec import EVERY_COLUMN, Data
from roughdx.data.tables.spelling import Names, codes_of, repeated
from roughdx.errors import RoughdxError


@dataclass(frozen=True)
class Schema:
    """What a study's columns are. `lowest` and `highest` are each feature's range there."""

    features: list[str]
    levels: list[list[str] | None]
    lowest: np.ndarray
    highest: np.ndarray
    conventions: Conventions

    @classmethod
    def of(cls, cases: Cases) -> "Schema":
        ends = np.fmin.reduce(cases.X), np.fmax.reduce(cases.X)
        return cls(cases.features, cases.levels, *ends, cases.conventions)


@dataclass(frozen=True)
class NewCases:
    """Every data row, in order. `unseen` marks a category that the model has not met; it is NaN
    in `X`. `ids` and `labels` are text, or None if the file lacks their column.
    """

    X: np.ndarray
    unseen: np.ndarray
    ids: pl.Series | None
    labels: pl.Series | None


def read_new(spec: Data, schema: Schema) -> NewCases:
    table = read_like(spec, schema)
    return as_new(table, np.arange(1, len(table) + 1), spec, schema)


def read_like(spec: Data, schema: Schema) -> pl.DataFrame:
    """A column that the study has as numbers keeps its numbers, even if they have value labels."""
    numeric = [name for name, own in zip(schema.features, schema.levels, strict=True) if not own]
    return read_table(spec.model_copy(update={"numeric": numeric}), schema.features)


def as_new(table: pl.DataFrame, rows: np.ndarray, spec: Data, schema: Schema) -> NewCases:
    """`rows` are the numbers that the table's lines have in the file."""
    names, usual = Names(table.columns), schema.conventions
    found = _matched(table.columns, spec, schema.features)
    if usual.decimal and not spec.decimal and not contradicts(table[found], usual.decimal):
        spec = spec.model_copy(update={"decimal": usual.decimal})
    reader = NumberReader(table, rows, spec)
    given = {names.find(name) or name: own for name, own in spec.marks.items()}
    general = [*usual.marks.get(EVERY_COLUMN, ()), *given.get(EVERY_COLUMN, ())]
    X = np.empty((len(table), len(found)))
    unseen = np.zeros(X.shape, dtype=bool)
    for place, (column, known) in enumerate(zip(found, schema.levels, strict=True)):
        own = [*usual.marks.get(schema.features[place], ()), *given.get(column, ())]
        cells = without_marks(table[column], [*general, *own])
        if known is None:
            numbers = reader.read(cells)
            reader.require(cells, numbers)
            X[:, place] = _as_in_study(numbers, schema.lowest[place], schema.highest[place], usual)
            reader.require_range(cells, X[:, place])
        else:
            codes = codes_of(cells.cast(pl.String), known)
            X[:, place] = codes.cast(pl.Float64).to_numpy()
            unseen[:, place] = (codes.is_null() & cells.is_not_null()).to_numpy()

    def text(name: str | None) -> pl.Series | None:
        column = names.find(name)
        return None if column is None else table[column].cast(pl.String)

    return NewCases(X, unseen, text(spec.id or None), text(spec.label))


def _matched(columns: list[str], spec: Data, features: list[str]) -> list[str]:
    """The column of each feature. None serves two, and none is picked from two of one name."""
    names = Names(columns)
    found = {name: column for name in features if (column := names.find(name, by_number=False))}
    exact = {column for name, column in found.items() if name == column}
    absent = [
        one for one in features if one not in found or (found[one] in exact and one not in exact)
    ]
    if absent:
        raise RoughdxError(
            f"{spec.path} lacks columns that the model needs: {', '.join(map(repr, absent))}. "
            f"{advice(columns)}".strip()
        )
    accounted = {*found.values(), *map(names.find, spec.ignore)}
    for column in found.values():
        if repeated(column, 2) in columns and repeated(column, 2) not in accounted:
            raise RoughdxError(f"{spec.path} has two columns named {column!r}. Remove one.")
    return list(found.values())


def _as_in_study(numbers: Numbers, low: float, high: float, usual: Conventions) -> np.ndarray:
    values = numbers.values
    if numbers.percent and high <= 10 and not np.isnan(values).all():
        # The study may hold 62% as 0.62.
        middle = np.nanmedian(np.abs(values))
        values = values / 100 if middle > 10 * max(high, -low) else values
    outside = np.unique(values[(values < low) | (values > high)])
    # A 9 or a 99 may be a real extreme, unless the study used it as a code.
    sure = outside[(outside < -1) | (outside > 700) | np.isin(outside, usual.codes)]
    return np.where(
        np.isin(values, [one for one in sure if is_code(one, low, high)]), np.nan, values
    )
