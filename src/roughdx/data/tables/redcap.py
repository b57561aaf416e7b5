"""The columns that REDCap adds to an export, under their variable names or their labels."""

import re

import polars as pl

_OWN = re.compile(
    r"redcap_\w+|Event Name|Repeat Instrument|Repeat Instance|Data Access Group|Survey Identifier"
)
_STATUS = re.compile(r"\w+_complete|Complete\?(?: \(\d+\))?")
_STATES = ["0", "1", "2", "Incomplete", "Unverified", "Complete"]


def _is_export(columns: list[str]) -> bool:
    named = columns[0] in ("record_id", "Record ID") or any("___" in name for name in columns)
    return any(map(_OWN.fullmatch, columns)) or (named and any(map(_STATUS.fullmatch, columns)))


def record_column(columns: list[str]) -> str | None:
    """The column of record ids, which comes first in a REDCap export whatever its name."""
    follows = len(columns) > 1 and _OWN.fullmatch(columns[1]) and not _OWN.fullmatch(columns[0])
    return columns[0] if follows else None


def bookkeeping(table: pl.DataFrame) -> set[str]:
    """The columns for REDCap's events, repeats and form statuses, which are not attributes."""
    if not _is_export(table.columns):
        return set()
    return {
        cells.name
        for cells in table
        if _OWN.fullmatch(cells.name)
        or (_STATUS.fullmatch(cells.name) and cells.cast(pl.String).is_in(_STATES).all())
    }
