"""Table 1 as lines of cells, for the report, the draft and the CSV file alike."""

from dataclasses import dataclass
from itertools import groupby

from roughdx.provenance.facts import Fact, Row
from roughdx.report.view import View

# Text, and the facts between it.
Cell = list[str | Fact]


@dataclass(frozen=True)
class Line:
    attribute: Fact
    is_first: bool
    about: Cell
    cells: list[Cell]


def heads(view: View) -> list[Cell]:
    groups: list[Cell] = [
        [row["name"], " (n\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}", row["cases"], ")"]
        for row in view.rows("cohort_groups")
    ]
    return _with_differences(view, groups, ["SMD"], ["SMD, external"])


def lines(view: View, most: int | None = None) -> list[Line]:
    """Of the first `most` attributes. A line of missing cells is left out where there are none."""
    differences = {row["attribute"].value: row for row in view.rows("cohort_differences")[:most]}
    found: list[Line] = []
    for (name, kind), part in groupby(
        view.rows("cohort"), lambda row: (row.get("attribute"), row.get("line"))
    ):
        rows = list(part)
        if name not in differences or (
            kind == "missing" and all(row.get("count") == 0 for row in rows)
        ):
            continue
        is_first, apart = not found or found[-1].attribute.value != name, differences[name]
        abouts: dict[str, Cell] = {"value": ["median (quartiles)"], "missing": ["missing"]}
        ends: list[Cell] = [
            ["–" if apart.get(key) is None else apart[key]] * is_first
            for key in ("outcome", "external")
        ]
        cells = _with_differences(view, list(map(_cell, rows)), *ends)
        found.append(
            Line(rows[0]["attribute"], is_first, abouts.get(kind) or [rows[0]["level"]], cells)
        )
    return found


def _with_differences(view: View, groups: list[Cell], outcome: Cell, external: Cell) -> list[Cell]:
    inside = len(view.rows("classes")) + 1
    return [*groups[:inside], outcome, *([*groups[inside:], external] if groups[inside:] else [])]


def _cell(row: Row) -> Cell:
    if "lower" in row:
        return [row["median"], " (", row["lower"], " to ", row["upper"], ")"]
    if "share" in row:
        return [row["count"], " (", row["share"], ")"]
    return [next(row[column] for column in ("median", "count", "hidden") if column in row)]
