"""Files whose columns have types: Parquet, SPSS, Stata and SAS."""

from pathlib import Path
from typing import Any

import polars as pl

from roughdx.data.tables.grid import require_size, trimmed
from roughdx.data.tables.header import named
from roughdx.data.tables.spec import Data
from roughdx.data.tables.spelling import Names
from roughdx.errors import RoughdxError

PACKAGES = {"sav": "SPSS", "por": "SPSS", "dta": "Stata", "sas7bdat": "SAS", "xport": "SAS"}


def read_parquet(spec: Data) -> pl.DataFrame:
    try:
        scan = pl.scan_parquet(Path(spec.path).resolve(), glob=False)
        rows, width = scan.select(pl.len()).collect().item(), len(scan.collect_schema())
        require_size(spec.path, rows * width, width)
        table = scan.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise RoughdxError(f"{spec.path} cannot be read as Parquet. Is it cut short?") from None
    return _as_table(table.get_columns(), spec)


def read_statistical(spec: Data, form: str) -> pl.DataFrame:
    """ReadStat gives a declared missing value as null."""
    import pyreadstat

    read = getattr(pyreadstat, f"read_{form}")
    options = {"output_format": "polars"} | ({"encoding": spec.encoding} if spec.encoding else {})
    try:
        about = read(spec.path, metadataonly=True, **options)[1]
        width = about.number_columns
        require_size(spec.path, (about.number_rows or 0) * width, width)
        table, about = read(spec.path, **options)
    except RoughdxError:
        raise
    except Exception as error:  # A damaged file can fail in any way.
        raise RoughdxError(
            f"{spec.path} cannot be read as {PACKAGES[form]} data: {error}. Is it cut short?"
        ) from None
    require_size(spec.path, table.height * table.width, table.width)
    coded = set(map(Names(table.columns).find, spec.numeric))
    labels = {name: one for name, one in about.variable_value_labels.items() if name not in coded}
    return _as_table([_labelled(_whole(one), labels.get(one.name, {})) for one in table], spec)


def _whole(column: pl.Series) -> pl.Series:
    """These packages store the id 7 as 7.0."""
    if not column.dtype.is_float():
        return column
    column = column.fill_nan(None)
    whole = column.cast(pl.Int64, strict=False)
    if whole.eq_missing(column).all():
        return whole
    # Stata's default type has 32 bits, and ReadStat widens its 0.1 to 0.10000000149.
    narrow = column.cast(pl.Float32)
    return narrow if narrow.cast(pl.Float64).equals(column) else column


def _labelled(column: pl.Series, labels: dict[Any, str]) -> pl.Series:
    """Labels on only some values, such as the ends of a scale, leave the column as it is."""
    present = column.drop_nulls().unique().to_list() if labels else []
    if not present or not all(value in labels for value in present):
        return column
    return column.replace_strict({value: labels[value] for value in present}, default=None)


def _as_table(columns: list[pl.Series], spec: Data) -> pl.DataFrame:
    if not columns or columns[0].is_empty():
        raise RoughdxError(f"{spec.path} has no data rows.")
    return named(pl.DataFrame([_plain(one, spec) for one in columns]), [c.name for c in columns])


def _plain(column: pl.Series, spec: Data) -> pl.Series:
    if column.dtype.is_integer():
        return column
    if column.dtype == pl.Float64:
        return column.fill_nan(None)
    if isinstance(column.dtype, pl.Decimal) and (column == column.floor()).all():
        return column.cast(pl.Int128)  # A float would lose the last digits of a long id.
    if column.dtype.is_numeric():  # Through text, so that a 32-bit 0.1 stays 0.1.
        return column.cast(pl.String).cast(pl.Float64).fill_nan(None)
    try:
        return trimmed(column.cast(pl.String))
    except pl.exceptions.PolarsError:
        raise RoughdxError(
            f"{spec.path}, column {column.name!r}: its type, {column.dtype}, is neither number "
            "nor text. Save the table without it."
        ) from None
