"""Save a polars or pandas frame as Parquet, so that it is read like any other table."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import polars as pl

from roughdx.errors import RoughdxError


def as_polars(frame: Any) -> pl.DataFrame:
    pandas = sys.modules.get("pandas")  # Whoever has a pandas frame has imported pandas.
    if pandas and isinstance(frame, pandas.DataFrame):
        frame = _from_pandas(frame)
    elif isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    elif not isinstance(frame, pl.DataFrame):
        raise RoughdxError(
            f"The cases should be a polars or pandas DataFrame, not {type(frame).__name__}."
        )
    for column in frame:
        if column.dtype.is_nested() or column.dtype == pl.Object:
            raise RoughdxError(
                f"The frame's column {column.name!r} holds neither numbers nor text. Leave it out."
            )
    return frame


@contextmanager
def as_file(frame: pl.DataFrame) -> Iterator[Path]:
    """Yield a private, temporary file of the frame. Errors about it say "the frame"."""
    with TemporaryDirectory(prefix="roughdx-") as folder:
        path = Path(folder, "cases.parquet")
        frame.write_parquet(path)
        try:
            yield path
        except RoughdxError as error:
            lines = (line.replace(str(path), "the frame") for line in str(error).splitlines())
            capitalised = (
                "T" + line[1:] if line.startswith("the frame") else line for line in lines
            )
            raise RoughdxError("\n".join(capitalised)) from None


def _from_pandas(frame: Any) -> pl.DataFrame:
    """Convert by column, since `pl.from_pandas` needs pyarrow and refuses mixed cells."""
    columns = [(_column_name(name), values) for name, values in frame.items()]
    # An index often holds the patients' ids, and without them a patient could be in two folds.
    for level, name in enumerate(frame.index.names):
        values = frame.index.get_level_values(level)
        is_row_number = name is None and values.dtype.kind in "iu"
        if not is_row_number and (name is None or name not in frame.columns):
            columns.insert(0, (f"index_{level}" if name is None else str(name), values.to_series()))
    for name, count in Counter(name for name, _ in columns).items():
        if count > 1:
            raise RoughdxError(f"The frame has {count} columns named {name!r}. Rename all but one.")
    return pl.DataFrame([_series(name, values) for name, values in columns])


def _column_name(name: Any) -> str:
    return " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)


def _series(name: str, values: Any) -> pl.Series:
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "biuf":
        series = pl.Series(name, values.to_numpy(), nan_to_null=True)
    else:
        cells = [None if gap else cell for cell, gap in zip(values, values.isna(), strict=True)]
        if any(isinstance(cell, list | tuple | set | dict | np.ndarray) for cell in cells):
            return pl.Series(name, cells, dtype=pl.Object)
        if values.dtype.kind not in "biufmM":
            cells = [cell if cell is None else str(cell) for cell in cells]
        series = pl.Series(name, cells)
    # One missing cell makes pandas hold the id 7 as 7.0.
    whole = series.cast(pl.Int64, strict=False) if series.dtype.is_float() else series
    return whole if whole.eq_missing(series).all() else series
