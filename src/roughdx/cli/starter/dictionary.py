"""A new study's dictionary, with what the table's file already says and no patient's value."""

import csv
import io
import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from roughdx.data.tables.account import Account
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.delimited import read_delimited
from roughdx.data.tables.described import described_columns
from roughdx.data.tables.dictionary import HEADINGS, Entry, read_dictionary
from roughdx.data.tables.marks import is_number
from roughdx.data.tables.signatures import format_of
from roughdx.data.tables.spec import Data
from roughdx.data.tables.spelling import Names, tidy, value_key
from roughdx.data.tables.spreadsheet import as_text
from roughdx.data.tables.statuses import Statuses
from roughdx.data.tables.typed import value_labels, variable_labels
from roughdx.data.tables.units import is_unit
from roughdx.data.tables.workbook import read_workbook
from roughdx.privacy import common_levels

_UNIT_AT_END = re.compile(r"(.*?\w.*?)(?:\s*[(\[（]([^()\[\]]+)[)\]）]|(?:, | in )(\S+))")
_UNIT_AS_SUFFIX = re.compile(r"(?i).+[_ .](kg|cm|mm|mmhg|bpm|years|months|weeks|days)")


def starter_dictionary(spec: Data, cases: Cases, account: Account) -> bytes:
    """Return the content of dictionary.csv. A dictionary that `spec` names has the last word."""
    entries = _from_the_file(spec, cases, account)
    if spec.dictionary:
        described_columns(spec, spec.dictionary, cases)  # It refuses one that does not fit.
        names = Names(dict.fromkeys([*entries, *(column.name for column in account.columns)]))
        for given in read_dictionary(spec.dictionary):
            if column := names.find(given.column, by_number=False):
                known = entries.get(column, Entry(column))
                label, unit = given.label or known.label, given.unit or known.unit
                entries[column] = replace(given, column=column, label=label, unit=unit)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([HEADINGS, *map(_row, entries.values())])
    # Without the mark, Excel would misread a µ.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def _row(entry: Entry) -> list[str]:
    levels = " | ".join(f"{code}, {text}" if text else code for code, text in entry.levels.items())
    ends = ("" if end is None else repr(end).removesuffix(".0") for end in (entry.low, entry.high))
    return [*map(as_text, (entry.column, entry.label, entry.unit, levels)), *ends]


def _from_the_file(spec: Data, cases: Cases, account: Account) -> dict[str, Entry]:
    titles, meanings = variable_labels(spec), value_labels(spec)
    units_row = _units_row(spec, [column.name for column in account.columns])
    entries = {}
    for column in account.columns:
        name, label, unit = column.name, tidy(titles.get(column.name) or ""), ""
        if column.type == "number":
            stem, unit = split_unit(label or name)
            label = label if stem == name else stem
            unit = column.unit or unit or units_row.get(name, "") or split_unit(name)[1]
        if cases.follow_up and name == cases.follow_up.wording.time:
            unit = cases.follow_up.wording.unit or unit
        levels = _levels(name, column.role, meanings.get(name, {}), cases)
        entries[name] = Entry(name, label, unit, levels)
    return entries


def split_unit(heading: str) -> tuple[str, str]:
    """Take the unit from the end of a heading.

    >>> split_unit("Bilirubin (mg/dL)"), split_unit("weight_kg"), split_unit("Kidney (left)")
    (('Bilirubin', 'mg/dL'), ('weight_kg', 'kg'), ('Kidney (left)', ''))
    """
    parts = _UNIT_AT_END.fullmatch(heading)
    # A lone L is as likely to be the left side as a litre.
    if parts and is_unit(unit := parts[2] or parts[3]) and unit != "L":
        return parts[1], unit.strip()
    return heading, suffix[1] if (suffix := _UNIT_AS_SUFFIX.fullmatch(heading)) else ""


def _units_row(spec: Data, columns: list[str]) -> dict[str, str]:
    """The units in a row beneath the header. A row with a number in it may be a patient's."""
    form, names = format_of(Path(spec.path)), Names(columns)
    if form not in ("delimited", "workbook"):
        return {}
    grid = read_delimited(spec) if form == "delimited" else read_workbook(spec, columns)
    for header, below in pairwise(grid.cells.head(50).iter_rows()):
        found = [names.find(cell, by_number=False) for cell in header]
        if sum(map(bool, found)) > len(columns) / 2:
            cells = {
                name: tidy(cell).strip("()[]")
                for name, cell in zip(found, below, strict=True)
                if name and cell
            }
            units = {name: cell for name, cell in cells.items() if is_unit(cell)}
            return {} if any(map(is_number, cells.values())) else units
    return {}


def _levels(name: str, role: str, meanings: dict[str, str], cases: Cases) -> dict[str, str]:
    """A file's value labels, if they cover a category and none of its levels is rare."""
    if role == "label" and cases.follow_up:  # Statuses are published, however rare they are.
        levels, values = Statuses.of_study(cases.classes, cases.follow_up.wording).labels, None
    elif role == "label":
        levels, values = cases.classes, cases.y.astype(float)
    elif name in cases.features:
        place = cases.features.index(name)
        levels, values = cases.levels[place] or [], cases.X[:, place]
    else:
        return {}
    meanings = {code: tidy(meanings[code]) for code in sorted(meanings, key=value_key)}
    texts = set(map(value_key, meanings.values()))
    is_covered = levels and len(texts) == len(meanings) and texts >= set(map(value_key, levels))
    is_writable = not re.search("[|｜]", "".join(meanings.values())) and all(
        re.fullmatch("[^,，|｜]+", code.strip()) for code in meanings
    )
    are_common = values is None or len(common_levels(values, cases.groups)) == len(levels)
    if is_covered and is_writable and are_common:
        return meanings
    return {}
