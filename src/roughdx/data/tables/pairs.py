"""Cells that hold two numbers, such as the blood pressure `127/83`."""

import re

import polars as pl

from roughdx.data.tables.identifiers import words_of

_NUMBER = r"-?[0-9]+(?:[.,][0-9]+)?"
_PAIR = (
    rf"^(?:(?<first>{_NUMBER})|[-?]*)\s*[/\\／]\s*(?:(?<second>{_NUMBER})|[-?]*)"
    r"(?<unit>\s*\p{L}[\p{L} ]*)?$"
)
# One dash or one code may stand for both numbers.
_NEITHER = r"^(?:[-–—]+|-[0-9]+|9{3,})$"
_PRESSURE = re.compile(r"\b(?:n?i?bp|rr|ta|pa|ад)\b|press|presi|druck|druk|tensi|血[压圧壓]")
_PART = re.compile(r" \((?:systolic|diastolic|first|second)\)$")
_FEW = 5
NO_PAIR = "is not two numbers with a slash between them."


def holds_pairs(cells: pl.Series) -> bool:
    """Whether a column holds two measurements in each cell.

    Genotypes (3/4), titres (1/160), months (09/20) and ids (1042/2) are not such pairs.
    """
    cells = cells.drop_nulls()
    if not cells.str.contains(_PAIR).any():
        return False
    parts = _parts(cells).select("first", "second").drop_nulls()
    if len(parts) <= (~cells.str.contains(_NEITHER)).sum() / 2:
        return False
    first, second = (part.str.replace(",", ".").cast(pl.Float64) for part in parts)
    if _is_pressure(cells.name) and (first > second).sum() > len(parts) / 2:
        return True
    padded = sum(part.str.contains("^0[0-9]").sum() for part in parts) > len(parts) / 10
    if padded or second.is_between(1900, 2100).all() or first.is_between(1900, 2100).all():
        return False
    fewest = min(first.n_unique(), second.n_unique())
    if ((first > second) & (second >= _FEW) & (first <= 300)).sum() >= 0.8 * len(parts):
        return fewest > 1
    numbered = parts.n_unique() == len(parts) and (second == 1).any()
    return fewest > _FEW and not numbered


def split_pairs(cells: pl.Series) -> tuple[list[pl.Series], pl.Series]:
    """The two columns, each with any unit, and which cells are no pair."""
    cells = cells.cast(pl.String)
    parts, neither = _parts(cells), cells.str.contains(_NEITHER).fill_null(False)
    halves = [
        cells.zip_with(neither, parts[half] + parts["unit"].fill_null("")).alias(name)
        for half, name in zip(("first", "second"), _names(cells.name), strict=True)
    ]
    return halves, ~(cells.str.contains(_PAIR) | neither).fill_null(True)


def whole_name(name: str) -> str:
    """The name of the column that a half comes from.

    >>> whole_name("BP (systolic)")
    'BP'
    """
    return _PART.sub("", name)


def _parts(cells: pl.Series) -> pl.DataFrame:
    return cells.str.extract_groups(_PAIR).struct.unnest()


def _is_pressure(name: str) -> bool:
    return bool(_PRESSURE.search(" ".join(words_of(name))))


def _names(name: str) -> list[str]:
    halves = ("systolic", "diastolic") if _is_pressure(name) else ("first", "second")
    return [f"{name} ({half})" for half in halves]
