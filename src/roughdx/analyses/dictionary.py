"""A study's dictionary as facts, from which the report takes its words."""

from collections.abc import Iterable

from roughdx.data.tables.dictionary import Entry
from roughdx.privacy import may_name_in_git
from roughdx.provenance.facts import Column, Table

_ATTRIBUTE = Column("Column", "name", "The column's name in the table.")
_COLUMNS = {
    "attribute": _ATTRIBUTE,
    "label": Column("Label", "name", "What the dictionary calls the column."),
    "unit": Column("Unit", "name", "The column's unit, as the dictionary gives it."),
    "low": Column("Lowest possible", "digits", "The lowest value that the dictionary allows."),
    "high": Column("Highest possible", "digits", "The highest value that the dictionary allows."),
}
_LEVELS = {
    "attribute": _ATTRIBUTE,
    "level": Column("Level", "name", "The level as the table has it, or the name of the class."),
    "meaning": Column("Meaning", "name", "What the dictionary says that the level means."),
}


def dictionary_tables(
    study: str, entries: Iterable[Entry], outcome: str | None, show_levels: bool
) -> list[Table]:
    """Without `show_levels`, a level that could be a person's name is left out."""
    columns, levels = Table("dictionary", _COLUMNS), Table("dictionary_levels", _LEVELS)
    for number, entry in enumerate(entries, 1):
        row, named = f"{study}.data.dictionary.{number}", {"attribute": entry.column}
        words = {"label": entry.label or None, "unit": entry.unit or None}
        columns.add(row, named | words | {"low": entry.low, "high": entry.high}, ["cases"])
        for place, (level, meaning) in enumerate(entry.levels.items(), 1):
            is_shown = show_levels or entry.column == outcome
            if may_name_in_git(level, is_shown) and may_name_in_git(meaning, is_shown):
                cells = named | {"level": level, "meaning": meaning}
                levels.add(f"{row}.{place}", cells, ["cases"])
    return [columns, levels]
