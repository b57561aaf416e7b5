"""How the facts of a study's external sets are told apart.

A study's only set has the name "". A named set has the same tables, whose rows carry its name.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from roughdx.provenance.facts import Facts, Row, Table


def suffix(name: str) -> str:
    """What a set's name adds to the id of a step, a fact or a setting."""
    return f".{name}" if name else ""


def predictions_name(name: str) -> str:
    """The name of a set's file of predictions, without its ending."""
    return f"external_{name}_predictions" if name else "external_predictions"


def marked_for_set(tables: Iterable[Table], name: str) -> list[Table]:
    """Put a set's name in the rows of tables that were made as for a study's only set."""
    if not name:
        return list(tables)

    def renamed(id: str) -> str:
        study, owner, *rest = id.split(".")
        if owner in ("external", "data"):
            return ".".join([study, "external", name, *rest])
        return ".".join([study, owner, rest[0], name, *rest[1:]])

    def marked(row: dict[str, Any]) -> dict[str, Any]:
        row = row | {"id": renamed(row["id"]), "set": name}
        if "uses" in row:
            row["uses"] = [
                renamed(id) if "external" in id.split(".")[1:3] else id for id in row["uses"]
            ]
        return row

    return [replace(table, rows=list(map(marked, table.rows))) for table in tables]


def set_of(row: Row) -> str:
    return row.saved.get("set", "")


def set_names(facts: Facts, study: str) -> list[str]:
    return [set_of(row) for row in facts.table(study, "external_account")]


def seen_from(name: str, rows: list[Row]) -> list[Row]:
    """The rows of a table as they would be if this set were the study's only one."""
    return [row for row in rows if set_of(row) == name] or [row for row in rows if not set_of(row)]
