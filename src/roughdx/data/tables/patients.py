"""Which rows belong to one patient: by a declared id, an id's name, or how a column behaves."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from roughdx.data.tables.account import Grouping
from roughdx.data.tables.assemble import group_numbers
from roughdx.data.tables.clusters import clustering
from roughdx.data.tables.copies import copies, first_copies, told_apart
from roughdx.data.tables.hidden_ids import likeliest_id, marked_repeats
from roughdx.data.tables.identifiers import Identifier, says_id
from roughdx.data.tables.likeness import LIKELY
from roughdx.data.tables.long_form import long_form_question
from roughdx.data.tables.sheet import Sheet, id_keys, runs_of, typed_once
from roughdx.data.tables.spec import NO_ID, Data, setting
from roughdx.errors import RoughdxError

_OTHERWISE = f"If every row is another patient, set {NO_ID}."


@dataclass(frozen=True)
class Patients:
    """Which rows belong to one patient, and how that was found.

    `keys` has, for each labelled row, what the rows of one patient share.

    `joined` takes their place in the splits where copies of a row have different ids.
    """

    grouping: Grouping
    keys: pl.Series | None = None
    question: str | None = None
    joined: pl.Series | None = None

    @property
    def groups(self) -> pl.Series | None:
        return self.keys if self.joined is None else self.joined


def find_patients(sheet: Sheet, spec: Data, declared: str | None) -> Patients:
    """Find which rows belong to one patient, or the question that the user must answer."""
    patients = _search(sheet, spec, declared)
    ids = patients.keys if patients.grouping.column else None
    return replace(patients, question=long_form_question(sheet, ids) or patients.question)


def _search(sheet: Sheet, spec: Data, declared: str | None) -> Patients:
    if spec.id is False:
        return Patients(Grouping("declared none"))
    name = declared or _best_named(sheet)
    if name is None and spec.id_pattern:
        raise RoughdxError(f"{setting('id_pattern')} needs a column: set {setting('id')}.")
    patients = _by_values(sheet) if name is None else _by_id(sheet, spec, name, "id")
    rest = sheet.one_row_each(patients.groups)
    repeats = _repeat_often(patients.keys)
    if name and repeats and not declared and _may_be_code(sheet, name):
        question = (
            f"The column {name!r} has the form of a patient's id, but rows with the same value are "
            f"not alike. If it is an id, name it in {setting('id')}. If it is the code of a "
            f"finding, list it in {setting('categorical')} or {setting('ignore')}."
        )
        return replace(patients, question=question)
    is_patient_id = declared or (name and sheet.columns[name].identifier == Identifier.PERSON)
    if patients.question or spec.id_pattern or (is_patient_id and repeats):
        return patients
    # What is left may still hide patients: an id of visits is not one of people.
    if marked := marked_repeats(rest):
        question = (
            f"The values of {marked[0]!r} seem to be a patient's id with a mark for each repeat. "
            f"If so, name the column in {setting('id')} and set {setting('id_pattern')} to "
            f"'{marked[1]}'. {_OTHERWISE}"
        )
    elif claim := likeliest_id(rest, name):
        if claim.sure and not declared:
            return _by_id(sheet, spec, claim.column, "behaviour")
        question = (
            f"The column {claim.column!r} may be a patient's id: {claim.reason}. If it is, name it "
            f"in {setting('id')}. If it is a measurement or a category, list it in "
            f"{setting('keep')}. {_OTHERWISE}"
        )
    elif sign := clustering(rest.likeness, rest.at + 1):
        question = (
            f"{sign}, as a patient's visits are, and no column explains it. A patient in both "
            "training and test rows inflates every score. Name the patient's column in "
            f"{setting('id')}, adding one if need be. {_OTHERWISE}"
        )
    else:
        return patients
    return replace(patients, question=question)


def _repeat_often(keys: pl.Series | None) -> bool:
    return keys is not None and (keys.is_first_distinct() | keys.is_null()).sum() < 0.8 * len(keys)


def _by_values(sheet: Sheet) -> Patients:
    if (firsts := copies(sheet.X, sheet.y)) is None:
        return Patients(Grouping("nothing"))
    return Patients(Grouping("equal rows"), pl.Series(firsts).cast(pl.String))


def _by_id(sheet: Sheet, spec: Data, name: str, how: Literal["id", "behaviour"]) -> Patients:
    keys, filled_down, question = id_keys(sheet.cells[name], spec.id_pattern), False, None
    _require_digits(keys, spec)
    if typed_once(keys):
        evidence = sheet.likeness.by_key(runs_of(keys)[sheet.at], ordered=True)

        filled_down = evidence.alike(LIKELY) or evidence.one_label(LIKELY - 1)
        if not filled_down and keys[sheet.at].null_count() >= max(3, len(sheet.y) / 5):
            question = (
                f"The id column {name!r} is blank in many rows, and no id repeats. If an id is "
                "typed on a patient's first row only, fill it down. Otherwise name another column "
                f"in {setting('id')}. {_OTHERWISE}"
            )
    keys = (keys.fill_null(strategy="forward") if filled_down else keys)[sheet.at]
    joined = _joined_by_copies(sheet, keys)
    grouping = Grouping(
        how, name, spec.id_pattern, filled_down, keys.null_count(), joined is not None
    )
    return Patients(grouping, keys, question, joined)


def _joined_by_copies(sheet: Sheet, keys: pl.Series) -> pl.Series | None:
    """Merge patients whose rows are copies under new ids, or return None if there are no copies."""
    if told_apart(sheet.X):
        return None
    rows = np.arange(len(keys))
    patients = group_numbers(rows, keys)
    first_rows = np.unique(patients, return_index=True)[1]
    if copies(sheet.X[first_rows], sheet.y[first_rows]) is None:
        return None
    firsts = first_copies(sheet.X)
    links = coo_array((np.ones(len(rows)), (patients, patients[firsts])), (len(first_rows),) * 2)
    return pl.Series(connected_components(links, directed=False)[1][patients]).cast(pl.String)


def _may_be_code(sheet: Sheet, name: str) -> bool:
    """Whether only its form makes a column an id, as leading zeros would a code of lesions."""
    if sheet.columns[name].identifier == Identifier.PERSON or says_id(name):
        return False
    codes = id_keys(sheet.cells[name][sheet.at]).rank("dense").cast(pl.Float64).to_numpy()
    evidence = sheet.likeness.by_key(codes, ordered=False)
    return not (evidence.alike(LIKELY - 1) or evidence.one_label(LIKELY - 1))


def _best_named(sheet: Sheet) -> str | None:
    """Choose the id column: a patient's id before a record's, then the one that joins most rows."""

    def groups(cells: pl.Series) -> int:
        return cells.drop_nulls().n_unique() + cells.null_count()

    claims = {
        name: (column.identifier, groups(sheet.cells[name][sheet.at]), name)
        for name, column in sheet.columns.items()
        if column.identifier in (Identifier.PERSON, Identifier.RECORD)
    }
    return min(claims, key=lambda name: claims[name], default=None)


def _require_digits(keys: pl.Series, spec: Data) -> None:
    """Refuse ids that a spreadsheet rounded, as in 9.00123E+17, which makes one patient of many."""
    rounded = keys.filter(keys.str.contains(r"^[0-9](?:[.,][0-9]{0,8})?e\+[0-9]{2}$"))
    if len(rounded) > rounded.n_unique():
        raise RoughdxError(
            f"{spec.path}, column {keys.name!r}: ids such as {rounded[0]!r} have lost their last "
            "digits, so patients cannot be told apart. Export the column again, as text."
        )
