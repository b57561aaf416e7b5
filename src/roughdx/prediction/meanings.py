"""Refuse new cases that spell out a level's meaning, where the model would misread it."""

import numpy as np
import polars as pl

from roughdx.data.tables.coding import places_among
from roughdx.data.tables.new_cases import Schema, as_new, read_like
from roughdx.data.tables.spec import Data
from roughdx.data.tables.spelling import Names, codes_of
from roughdx.errors import RoughdxError
from roughdx.report.words import Words


def require_codes(spec: Data, schema: Schema, words: Words) -> None:
    """A model knows codes, and which of them are yes and no. It would take "Male" as unknown."""
    coded = [
        (place, name, levels)
        for place, (name, levels) in enumerate(zip(schema.features, schema.levels, strict=True))
        if levels and words.levels(name)
    ]
    if not coded:
        return
    written = read_like(spec, schema)
    X = as_new(written, np.arange(1, len(written) + 1), spec, schema).X
    names, faults = Names(written.columns), []
    for place, name, levels in coded:
        column = names.find(name, by_number=False) or name
        cells, meanings = written[column].cast(pl.String), words.levels(name)
        codes = list(meanings)
        meant = codes_of(cells, list(meanings.values()))
        places = places_among(codes, levels, schema.conventions.of(name).answers)
        expected = pl.Series(places, dtype=pl.Float64).gather(meant)
        is_meaning = (expected.is_not_null() & codes_of(cells, codes).is_null()).to_numpy()
        for row in np.flatnonzero(is_meaning & (expected.to_numpy() != X[:, place]))[:1].tolist():
            faults.append(
                f"{spec.path}, column {column!r}: {cells[row]!r} in data row {row + 1} is the "
                f"dictionary's meaning of the code {codes[meant[row]]}. Write the codes instead."
            )
    if faults:
        raise RoughdxError("\n".join(faults))
