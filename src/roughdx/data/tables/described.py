"""Match a dictionary's entries to a study's columns, levels and classes."""

from dataclasses import replace

import polars as pl

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.coding import as_in_cells, places_among
from roughdx.data.tables.dictionary import Entry, read_dictionary
from roughdx.data.tables.reading import read_table
from roughdx.data.tables.spec import Data
from roughdx.data.tables.spelling import Names, quoted, value_key
from roughdx.data.tables.statuses import Statuses, no_event_name, says_censored
from roughdx.data.tables.typed import value_labels
from roughdx.data.tables.units import is_unit, unit_key
from roughdx.data.tables.yes_no import stated_answers
from roughdx.errors import RoughdxError, choices


def described_columns(spec: Data, path: str | None, cases: Cases) -> list[Entry]:
    """The dictionary's entries, with names and codes spelt as the cases spell them.

    The outcome's codes become the names of its classes, and its name is that of `data.label`.
    """
    if path is None:
        return []
    table, labels = read_table(spec), value_labels(spec)
    known = list(dict.fromkeys([*table.columns, *cases.features]))
    names, described, faults = Names(known), dict[str, Entry](), []
    for entry in read_dictionary(path):
        column = names.find(entry.column, by_number=False)
        try:
            if column is None and not entry.optional:
                raise RoughdxError(
                    f"{spec.path} has no such column. {choices(entry.column, known)}"
                )
            if column in described:
                raise RoughdxError("an earlier row is about the same column. Keep one.")
            if column is None:
                continue
            cells = table.get_column(column, default=pl.Series(dtype=pl.String))
            codes = as_in_cells(list(entry.levels), cells, labels.get(column, {}))
            matched = replace(
                entry, column=column, levels=dict(zip(codes, entry.levels.values(), strict=True))
            )
            if column == names.find(spec.label):
                described[column] = _outcome(matched, spec, cases)
            else:
                described[column] = _attribute(matched, cases)
        except RoughdxError as fault:
            faults.append(f"{path}, column {entry.column!r}: {fault}")
    if faults:
        raise RoughdxError("\n".join(faults))
    return list(described.values())


def _attribute(entry: Entry, cases: Cases) -> Entry:
    typed = cases.conventions.of(entry.column).unit
    if typed and is_unit(typed) and is_unit(entry.unit) and _differ(typed, entry.unit):
        raise RoughdxError(f"its unit is {quoted(entry.unit)}, and its cells say {quoted(typed)}.")
    if not entry.levels:
        return entry
    # A ticked column keeps its own names for its levels.
    is_feature = entry.column in cases.features
    levels = (cases.levels[cases.features.index(entry.column)] if is_feature else None) or []
    places = places_among(levels, list(entry.levels), stated_answers(entry.levels))
    spelt = dict(zip(places, levels, strict=True))
    meanings = enumerate(entry.levels.items())
    return replace(
        entry, levels={spelt.get(at, code): text or code for at, (code, text) in meanings}
    )


def _differ(unit: str, other: str) -> bool:
    """Whether two concentrations clearly differ. Other units have too many spellings to tell."""
    keys = unit_key(unit), unit_key(other)
    plain = all(key.endswith(("g/l", "g/dl", "mol/l")) and key.isascii() for key in keys)
    return plain and keys[0] != keys[1]


def _outcome(entry: Entry, spec: Data, cases: Cases) -> Entry:
    statuses = cases.follow_up and Statuses.of_study(cases.classes, cases.follow_up.wording)
    classes = statuses.labels if statuses else cases.classes
    if not entry.optional and (entry.low, entry.high) != (None, None):
        raise RoughdxError("it is the outcome, which has levels and no low or high.")
    entry = replace(entry, column=str(spec.label), low=None, high=None)
    if not entry.levels:
        return entry
    renamed = {value_key(label): name for label, name in (spec.classes or {}).items()}
    names = [renamed.get(value_key(code), code) for code in entry.levels]
    meanings: dict[str, list[str]] = {}
    places = places_among(names, classes, stated_answers(entry.levels))
    for place, text in zip(places, entry.levels.values(), strict=True):
        if place is not None:
            meanings.setdefault(classes[place], []).append(text or classes[place])
    if left_out := [name for name in classes if name not in meanings]:
        raise RoughdxError(f"its levels leave out {', '.join(map(quoted, left_out))}.")
    for name, texts in meanings.items():
        for other in set(classes) - {name}:
            if value_key(other) in map(value_key, texts):
                raise RoughdxError(
                    f"it says that the class {quoted(name)} means {quoted(other)}, which is "
                    "another class. Check its levels against data.classes."
                )
    levels = {name: " or ".join(texts) for name, texts in meanings.items()}
    if statuses:
        if says_censored(levels[statuses.event]):
            raise RoughdxError(
                f"it says that {quoted(statuses.event)} means {quoted(levels[statuses.event])}, "
                "and data.positive names that as the event."
            )
        # Many with no event by the horizon are not censored, and some have it later.
        censored = levels.pop(statuses.censored or "", None)
        levels = {cases.classes[0]: no_event_name(censored, bool(statuses.competing))} | levels
    return replace(entry, levels=levels)
