"""Show how a table will be read."""

import json
import shlex
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any
from unicodedata import east_asian_width

import numpy as np

from roughdx.analyses.cohort.grouping import grouping_in_words
from roughdx.cli.options import study_settings
from roughdx.data.tables.account import Account, ColumnAccount
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.clean import examine, require_answers
from roughdx.data.tables.described import described_columns
from roughdx.data.tables.spec import check_data
from roughdx.data.tables.timed import FollowUp, span_in_words

_SHOWN = 6
# A column of so few whole numbers, none of them larger, may be codes.
_MOST_CODES, _LARGEST_CODE = 8, 20


def run(options: Namespace) -> None:
    spec = check_data({"path": str(options.file)} | study_settings(options))
    cases, account = examine(spec, need_positive=False)
    described_columns(spec, spec.dictionary, cases)  # It refuses a dictionary that does not fit.
    if options.json:
        text = json.dumps(_summary(cases, account), indent=2, default=np.generic.item)
    else:
        text = describe(cases, account)
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
    require_answers(account, spec)


def _summary(cases: Cases, account: Account) -> dict[str, Any]:
    values = _values(cases)
    return {
        "rows": len(account.flags),
        "features": cases.features,
        "classes": {
            name: int((cases.observed == at).sum()) for at, name in enumerate(cases.classes)
        },
        **({"follow_up": _follow_up(cases.follow_up)} if cases.follow_up else {}),
        "missing": int(np.count_nonzero(np.isnan(cases.X))),
        "unlabelled": len(account.flags) - len(cases.y),
        "no_values": account.flags.filter("no_values")["row"].to_list(),
        "groups": int(cases.groups.max()) + 1,
        "grouping": asdict(account.grouping),
        "columns": [
            asdict(column) | {"levels": None, "range": None} | values.get(column.name, {})
            for column in account.columns
        ],
        "may_be_codes": _may_be_codes(cases),
        "questions": account.questions,
    }


def _follow_up(follow_up: FollowUp) -> dict[str, Any]:
    """The settings as they were understood, and how many cases are in each state at the horizon."""
    return {
        "time": follow_up.wording.time,
        "unit": follow_up.wording.unit,
        "horizon": follow_up.horizon,
        "longest": float(follow_up.time.max()),
        "events": int(follow_up.event.sum()),
        "competing": int(follow_up.competed.sum()),
        "event_free": int(follow_up.reached.sum()),
        "censored": int((~follow_up.known).sum()),
    }


def _outcome_lines(cases: Cases, facts: dict[str, Any]) -> list[str]:
    if not (follow_up := cases.follow_up):
        counts = (f"{name} ({count})" for name, count in facts["classes"].items())
        return [f"Classes: {', '.join(counts)}"]
    states, words = facts["follow_up"], follow_up.wording
    statuses = [f"{cases.classes[1]} is the event"]
    statuses += [f"{name} is a competing event" for name in words.competing]
    statuses += [f"{words.censored} is censored"] if words.censored else []
    competing = f"{states['competing']} with a competing event, " if words.competing else ""
    return [
        f"Status: {', '.join(statuses)}",
        f"Follow-up: up to {span_in_words(float(f'{follow_up.time.max():.4g}'), words)}",
        f"By {follow_up.horizon_in_words}: {states['events']} with the event, {competing}"
        f"{states['event_free']} event-free, {states['censored']} censored earlier",
    ]


def _may_be_codes(cases: Cases) -> list[str]:
    """The measurements of a few small whole numbers, unless the dictionary gives their range."""
    small = np.arange(-1, _LARGEST_CODE + 1)

    def is_coded(values: np.ndarray) -> bool:
        distinct = np.unique(values[~np.isnan(values)])
        return 1 < len(distinct) <= _MOST_CODES and bool(np.isin(distinct, small).all())

    return [
        name
        for name, levels, values in zip(cases.features, cases.levels, cases.X.T, strict=True)
        if not (levels or cases.conventions.of(name).has_limits)
        and len(np.unique(values[:100])) <= _MOST_CODES + 1  # Most columns fail this quickly.
        and is_coded(values)
    ]


def _values(cases: Cases) -> dict[str, dict[str, list[Any]]]:
    ranges = np.c_[np.fmin.reduce(cases.X), np.fmax.reduce(cases.X)]
    return {
        name: {"levels": levels} if levels else {"range": ends.tolist()}
        for name, levels, ends in zip(cases.features, cases.levels, ranges, strict=True)
        if np.isfinite(ends).all()
    }


def describe(cases: Cases, account: Account) -> str:
    facts = _summary(cases, account)
    values = {column["name"]: column for column in facts["columns"]}
    lines = [
        f"Rows: {facts['rows']}"
        + (
            f", of which {facts['unlabelled']} set aside for lack of a label"
            if facts["unlabelled"]
            else ""
        ),
        f"Features: {len(cases.features)}",
        *_outcome_lines(cases, facts),
        f"Missing cells: {facts['missing']}",
    ]
    if empty := facts["no_values"]:
        lines.append(f"Cases with a label and no value: {len(empty)}, in data rows {_runs(empty)}")
    repeats = facts["groups"] < len(cases.y)
    lines.append(f"Groups: {facts['groups']}. {grouping_in_words(account.grouping, repeats)}")
    rows = [("column", "type", "role", "missing", "values", "note")] + [
        (
            column.name,
            column.type,
            column.role,
            str(column.missing),
            _shown(values[column.name]["levels"], values[column.name]["range"]),
            _note(column),
        )
        for column in account.columns
    ]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    lines.append("")
    for row in rows:
        cells = (
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        )
        lines.append("  ".join(cells).rstrip())
    if zeros := [column.name for column in account.columns if column.odd_zeros]:
        example = shlex.quote(f"{zeros[0]}=0")
        lines.append(f"\nIf a zero means that there is no value, say so: --missing {example}")
    if codes := facts["may_be_codes"]:
        lines.append(
            f"\nThese have a few small whole numbers, and are read as measurements: "
            f"{', '.join(codes)}.\nIf they are codes, give their levels in the dictionary, as in "
            "`1, mild | 2, severe`."
        )
    return "\n".join(lines)


def _shown(levels: Sequence[str] | None, range: Sequence[float] | None) -> str:
    if range:
        return f"{range[0]:.6g} to {range[1]:.6g}"
    return _first_few(levels or ())


def _first_few(items: Sequence[object]) -> str:
    more = f" and {len(items) - _SHOWN} more" if len(items) > _SHOWN else ""
    return ", ".join(map(str, items[:_SHOWN])) + more


def _runs(rows: list[int]) -> str:
    """List row numbers, with each consecutive run as a range.

    >>> _runs([3, 7, 8, 9])
    '3, 7 to 9'
    """
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _note(column: ColumnAccount) -> str:
    codes = ", ".join(f"{code:g}" for code in column.codes)
    notes = {
        column.reason: True,
        f"in {column.unit}": column.unit,
        f"{column.censored} censored, read as the bound": column.censored,
        f"{column.coded} cells of {codes} read as missing": column.coded,
        f"{column.odd_zeros} zeros, far below the other values": column.odd_zeros,
        f"wild outlier in data row {_first_few(column.outliers)}": column.outliers,
        "being missing predicts the label": column.gaps_predict,
        "gives the label away": column.gives_away,
    }
    notes |= {column.suspect: True}
    return "; ".join(note for note, applies in notes.items() if note and applies)


def _width(text: str) -> int:
    """The width of text in a terminal, where a Chinese character takes two places."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
