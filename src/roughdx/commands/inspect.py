"""Show how a table will be read."""

import json
import sys
from argparse import Namespace
from dataclasses import asdict
from typing import Any
from unicodedata import east_asian_width

import numpy as np

from roughdx.commands.reading import reading_settings
from roughdx.config import check_data
from roughdx.tables.account import Account, ColumnAccount
from roughdx.tables.cases import Cases
from roughdx.tables.clean import clean

_LEVELS_SHOWN = 6


def run(options: Namespace) -> None:
    named = {"label": options.label, "id": options.id, "positive": options.positive}
    spec = check_data({"path": str(options.file)} | named | reading_settings(options))
    cases, account = clean(spec, need_positive=False)
    text = (
        json.dumps(_summary(cases, account), indent=2) if options.json else describe(cases, account)
    )
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))


def _summary(cases: Cases, account: Account) -> dict[str, Any]:
    levels = dict(zip(cases.features, cases.levels, strict=True))
    return {
        "rows": len(account.flags),
        "features": cases.features,
        "classes": dict(zip(cases.classes, np.bincount(cases.y).tolist(), strict=True)),
        "missing": int(np.isnan(cases.X).sum()),
        "unlabelled": len(account.flags) - len(cases.y),
        "groups": len(np.unique(cases.groups)),
        "columns": [asdict(one) | {"levels": levels.get(one.name)} for one in account.columns],
    }


def describe(cases: Cases, account: Account) -> str:
    facts = _summary(cases, account)
    joined = "equal rows" if account.ids is None else "rows with one id"
    lines = [
        f"Rows: {facts['rows']}"
        + (
            f", of which {facts['unlabelled']} set aside for lack of a label"
            if facts["unlabelled"]
            else ""
        ),
        f"Features: {len(cases.features)}",
        "Classes: " + ", ".join(f"{name} ({count})" for name, count in facts["classes"].items()),
        f"Missing cells: {facts['missing']}",
    ]
    if facts["groups"] < len(cases.y):
        lines.append(f"Groups: {facts['groups']}; {joined} stay in one fold")
    levels = dict(zip(cases.features, cases.levels, strict=True))
    rows = [("column", "type", "role", "missing", "note")] + [
        (one.name, one.type, one.role, str(one.missing), _note(one, levels.get(one.name)))
        for one in account.columns
    ]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    lines.append("")
    for row in rows:
        cells = (
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        )
        lines.append("  ".join(cells).rstrip())
    if leaks := [repr(one.name) for one in account.columns if one.gives_away]:
        lines.append(
            f"\nWarning: the label can be told from one column alone: {', '.join(leaks)}. If that "
            "is known only after the diagnosis, set it aside with --ignore (data.ignore)."
        )
    return "\n".join(lines)


def _note(column: ColumnAccount, levels: list[str] | None) -> str:
    notes = [column.reason]
    if levels:
        notes.append(
            ", ".join(levels[:_LEVELS_SHOWN]) + (", ..." if levels[_LEVELS_SHOWN:] else "")
        )
    if column.censored:
        notes.append(f"{column.censored} censored, read as the bound")
    if column.gives_away:
        notes.append("gives the label away")
    return "; ".join(filter(None, notes))


def _width(text: str) -> int:
    """Chinese characters take two places in a terminal."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
