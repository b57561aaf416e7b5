"""The rows of a study's own file that are its external test set."""

import polars as pl

from roughdx.data.tables.spec import External
from roughdx.data.tables.spelling import Names, codes_of, levels_of
from roughdx.errors import RoughdxError, choices


def held_out(table: pl.DataFrame, path: str, external: External) -> pl.Series:
    """Whether each row is a test row. The result has the name of the column that says so."""
    column, values = Names(table.columns).find(external.column), external.values or []
    if column is None:
        hint = choices(external.column, table.columns)
        raise RoughdxError(f"external.column: {path} has no column {external.column!r}. {hint}")
    cells = table[column].cast(pl.String)
    for value in (value for value in values if not codes_of(cells, [value]).count()):
        hint = choices(value, levels_of(cells), limit=10)
        raise RoughdxError(f"external.values: no row of {path} has {value!r} in {column!r}. {hint}")
    marked = codes_of(cells, values).is_not_null().alias(column)
    if marked.all():
        raise RoughdxError(
            f"external.values: they take every row of {path}, and leave no training."
        )
    return marked
