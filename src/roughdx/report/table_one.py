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
    rows = view.rows("cohort_groups")
    names: list[Cell] = [[row["name"]] for row in rows]
    if followed := view.row("follow_up"):
        names[1:3] = ["event-free at ", followed["period"]], [followed["target"]]
        if "competing" in followed:
            names[1] += [", or earlier ", followed["competing"]]
    groups: list[Cell] = [
        [*name, " (n\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}", row["cases"], ")"]
        for name, row in zip(names, rows, strict=True)
    ]
    return _with_differences(view, groups, ["SMD"], ["SMD, external"])


def lines(view: View, most: int | None = None) -> list[Line]:
    """Return the lines of the first `most` attributes, without any that counts no missing cell."""
    differences = {row["attribute"].value: row for row in view.rows("cohort_differences")[:most]}
    table_lines: list[Line] = []
    for (name, kind), part in groupby(
        view.rows("cohort"), lambda row: (row.get("attribute"), row.get("line"))
    ):
        rows = list(part)
        if name not in differences or (
            kind == "missing" and all(row.get("count") == 0 for row in rows)
        ):
            continue
        is_first, smds = (
            not table_lines or table_lines[-1].attribute.value != name,
            differences[name],
        )
        abouts: dict[str, Cell] = {"value": ["median (quartiles)"], "missing": ["missing"]}
        smd_cells: list[Cell] = [
            ["–" if smds.get(key) is None else smds[key]] if is_first else []
            for key in ("outcome", "external")
        ]
        cells = _with_differences(view, list(map(_cell, rows)), *smd_cells)
        table_lines.append(
            Line(rows[0]["attribute"], is_first, abouts.get(kind) or [rows[0]["level"]], cells)
        )
    return table_lines


def _with_differences(view: View, groups: list[Cell], outcome: Cell, external: Cell) -> list[Cell]:
    """Put each SMD after the columns that it compares: the classes, then any external set."""
    inside = len(view.rows("classes")) + 1
    last = [external] if view.rows("external_account") else []
    return [*groups[:inside], outcome, *groups[inside:], *last]


def _cell(row: Row) -> Cell:
    if "lower" in row:
        return [row["median"], " (", row["lower"], " to ", row["upper"], ")"]
    if "share" in row:
        return [row["count"], " (", row["share"], ")"]
    return [next((row[column] for column in ("median", "count", "hidden") if column in row), "–")]
