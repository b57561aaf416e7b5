"""Read new cases into the features of a model that is already fitted."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from roughdx.data.tables.by_column import map_columns
from roughdx.data.tables.cases import Cases, Conventions
from roughdx.data.tables.marks import without_marks, without_usual_marks
from roughdx.data.tables.new_values import as_levels, as_numbers, impossible_cells, replacements
from roughdx.data.tables.numbers import NumberReader, contradicts
from roughdx.data.tables.reading import missing_column_advice, read_cells
from roughdx.data.tables.spec import EVERY_COLUMN, Data
from roughdx.data.tables.spelling import Names, repeated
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
    """Every data row of a new file, in order, as a model's features.

    `unseen` marks a category that the model has not met; it is NaN in `X`. `ids` and `labels` are
    text, or None if the file lacks their column. `replaced` has, by attribute, a remark on each
    cell that was not used as typed. `impossible` marks the cells that the dictionary forbids.
    """

    X: np.ndarray
    unseen: np.ndarray
    ids: pl.Series | None
    labels: pl.Series | None
    replaced: dict[str, pl.Series]
    impossible: np.ndarray


def read_new(spec: Data, schema: Schema) -> NewCases:
    table = read_like(spec, schema)
    return as_new(table, np.arange(1, len(table) + 1), spec, schema)


def read_like(spec: Data, schema: Schema) -> pl.DataFrame:
    """Read a file's cells, ignoring value labels in the columns that the study has as numbers."""
    numeric = [
        name for name, levels in zip(schema.features, schema.levels, strict=True) if not levels
    ]
    sources = (schema.conventions.of(name).source or name for name in schema.features)
    return read_cells(spec.model_copy(update={"numeric": numeric}), list(dict.fromkeys(sources)))


def as_new(written: pl.DataFrame, rows: np.ndarray, spec: Data, schema: Schema) -> NewCases:
    """Convert a table's cells to the study's features.

    `written` comes from `read_cells`, and `rows` are the numbers of its lines in the file.
    """
    table = without_usual_marks(written)
    names, usual = Names(table.columns), schema.conventions
    # The halves of a pair may also come in columns of their own, under the attributes' names.
    sources = [
        name if names.find(name, by_number=False) else usual.of(name).source or name
        for name in schema.features
    ]
    column_of = _match_columns(table.columns, spec, list(dict.fromkeys(sources)))
    needed = table[list(dict.fromkeys(column_of.values()))]
    if usual.decimal and not spec.decimal and not contradicts(needed, usual.decimal):
        spec = spec.model_copy(update={"decimal": usual.decimal})
    reader = NumberReader(table, rows, spec)
    extra_marks = {
        names.find(name) or name: column_marks for name, column_marks in spec.marks.items()
    }
    general = [*usual.marks.get(EVERY_COLUMN, ()), *extra_marks.get(EVERY_COLUMN, ())]
    X = np.empty((len(table), len(sources)), order="F")  # It is filled a column at a time.
    unseen, replaced = np.zeros(X.shape, dtype=bool, order="F"), {}
    impossible = np.zeros_like(unseen)

    def convert(place: int) -> tuple[pl.Series | None, NumberReader]:
        """Fill one column. Give its remarks, and a reader of its own that holds its faults."""
        name, source, column_reader = schema.features[place], sources[place], reader.fresh()
        column, reading, levels = column_of[source], usual.of(name), schema.levels[place]
        marks = [
            *general,
            *usual.marks.get(reading.source or name, ()),
            *extra_marks.get(column, ()),
        ]
        cells = without_marks(table[column], marks)
        if levels is None:
            ends = schema.lowest[place], schema.highest[place]
            is_pair = source != name
            values = as_numbers(cells, column_reader, reading, ends, is_pair, usual.has_units)
        else:
            values = as_levels(cells, written[column], reading, levels)
        X[:, place], unseen[:, place] = values.values, values.unseen
        if reading.has_limits:
            impossible[:, place] = impossible_cells(cells, values, reading)
        if not values.changed.any() and cells.count() == table[column].count():
            return None, column_reader
        marked = (cells.is_null() & table[column].is_not_null()).to_numpy()
        return replacements(name, written[column], values, marked, levels), column_reader

    converted = map_columns(convert, range(len(sources)), len(table))
    for name, (remarks, column_reader) in zip(schema.features, converted, strict=True):
        reader.faults |= column_reader.faults
        if remarks is not None:
            replaced[name] = remarks
    reader.refuse_faults()

    def text(name: str | None) -> pl.Series | None:
        column = names.find(name)
        return None if column is None else table[column].cast(pl.String)

    return NewCases(X, unseen, text(spec.id or None), text(spec.label), replaced, impossible)


def _match_columns(columns: list[str], spec: Data, features: list[str]) -> dict[str, str]:
    """Match each feature to a column of its own, refusing one that is absent or named twice."""
    names = Names(columns)
    column_of = {name: column for name in features if (column := names.find(name, by_number=False))}
    exact = {column for name, column in column_of.items() if name == column}
    absent = [
        name
        for name in features
        if name not in column_of or (column_of[name] in exact and name not in exact)
    ]
    if absent:
        raise RoughdxError(
            f"{spec.path} lacks columns that the model needs: {', '.join(map(repr, absent))}. "
            f"{missing_column_advice(columns)}".strip()
        )
    accounted = {*column_of.values(), *map(names.find, spec.ignore)}
    for column in column_of.values():
        if repeated(column, 2) in columns and repeated(column, 2) not in accounted:
            raise RoughdxError(f"{spec.path} has two columns named {column!r}. Remove one.")
    return column_of
