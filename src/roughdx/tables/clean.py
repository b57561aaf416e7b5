"""From a comma-separated file to cases, with an account of every record."""

from pathlib import Path

import numpy as np
import polars as pl
from scipy.io.arff import loadarff

from roughdx.errors import RoughdxError, choices
from roughdx.tables.assemble import Account, Records, assemble
from roughdx.tables.cases import Cases
from roughdx.tables.spec import Data


def clean(spec: Data) -> tuple[Cases, Account]:
    path = Path(spec.path)
    try:
        table = (
            _arff(path)
            if path.suffix == ".arff"
            else pl.read_csv(
                path.read_bytes(),
                has_header=spec.columns is None,
                new_columns=spec.columns,
                infer_schema=False,
                null_values=["?", "NA"],
            )
        )
    except pl.exceptions.PolarsError as error:
        raise RoughdxError(f"{path} cannot be read as CSV: {error}") from None
    for column in filter(None, (spec.label, spec.id)):
        if column not in table.columns:
            raise RoughdxError(f"{path} has no column {column!r}. {choices(column, table.columns)}")

    features = [name for name in table.columns if name not in (spec.label, spec.id)]
    X = np.column_stack([_numbers(table[name], spec) for name in features])
    ids = table[spec.id] if spec.id else None
    return assemble(Records(X, features, [None] * len(features), table[str(spec.label)], ids), spec)


def _arff(path: Path) -> pl.DataFrame:
    cells, _ = loadarff(path)
    return pl.DataFrame({name: cells[name] for name in cells.dtype.names}).cast(pl.String)


def _numbers(cells: pl.Series, spec: Data) -> np.ndarray:
    values = cells.cast(pl.Float64, strict=False).to_numpy()
    low, high = spec.range or (-1e150, 1e150)
    wrong = cells.is_not_null().to_numpy() & ~((values >= low) & (values <= high))
    if wrong.any():
        at = int(wrong.argmax())
        raise RoughdxError(
            f"{spec.path}, row {at + 1}, column {cells.name!r}: {cells[at]!r} is not a number "
            f"from {low:g} to {high:g}."
        )
    return values
