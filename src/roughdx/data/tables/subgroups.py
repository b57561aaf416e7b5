"""The group of each case by a column of the table, whether or not the models read that column."""

import json
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.coding import as_coded, coding_by_column
from roughdx.data.tables.column_types import judge_all
from roughdx.data.tables.columns import MAX_LEVELS
from roughdx.data.tables.declared import grouping_column
from roughdx.data.tables.dictionary import with_coding
from roughdx.data.tables.marks import without_marks
from roughdx.data.tables.numbers import NumberReader
from roughdx.data.tables.reading import read_table
from roughdx.data.tables.spec import EVERY_COLUMN, Data
from roughdx.errors import RoughdxError
from roughdx.privacy import is_few, rare_levels

SUBGROUPS, MISSING = "subgroups.json", "(missing)"
RARE = "(rarer values)"
FEWEST, FEWEST_OF_A_CLASS = 20, 5
# A column of more different numbers than this is a measurement, and is cut into thirds.
MOST_CODES = 10


@dataclass(frozen=True)
class Subgroups:
    """The groups that one column divides the cases into.

    `codes` has each case's place in `names`.
    """

    column: str
    names: list[str]
    codes: np.ndarray

    @staticmethod
    def needs(is_timed: bool) -> str:
        """Say what a group must have to be scored, with or without follow-up."""
        if not is_timed:
            return f"{FEWEST} patients and {FEWEST_OF_A_CLASS} of each class"
        return (
            f"{FEWEST} patients, {FEWEST_OF_A_CLASS} with the event by the horizon, and "
            f"{FEWEST_OF_A_CLASS} followed to the horizon without it"
        )

    def patients(self, cases: Cases, code: int) -> int:
        return len(np.unique(cases.groups[self.codes == code]))

    def scored(self, cases: Cases) -> list[int]:
        """The codes of the groups that are large enough to be scored.

        One that holds all but a few patients is left out: its figures, beside those of all cases,
        would describe the few.
        """
        return [
            code
            for code in range(len(self.names))
            if self.patients(cases, code) >= FEWEST
            and not is_few(cases.groups[self.codes != code])
            and is_scorable(cases, self.codes == code, FEWEST_OF_A_CLASS)
        ]


def is_scorable(cases: Cases, rows: np.ndarray, fewest: int) -> bool:
    """Whether some rows have at least `fewest` patients of each class.

    Where any is censored early, only those who reach the horizon can stand for them.
    """
    sides = [cases.y[rows] == label for label in range(len(cases.classes))]
    if cases.follow_up is not None and not cases.follow_up[rows].known.all():
        sides[0] = cases.follow_up[rows].reached
    return all(len(np.unique(cases.groups[rows][side])) >= fewest for side in sides)


def save_subgroups(folder: Path, columns: list[Subgroups]) -> None:
    (folder / SUBGROUPS).write_text(json.dumps(list(map(vars, columns)), default=np.ndarray.tolist))


def load_subgroups(folder: Path) -> list[Subgroups]:
    saved = json.loads((folder / SUBGROUPS).read_text())
    return [Subgroups(**entry | {"codes": np.array(entry["codes"])}) for entry in saved]


def read_subgroups(spec: Data, columns: list[str], cases: Cases, key: str) -> list[Subgroups]:
    """Divide the cases into groups by each of `columns`.

    `key` is the setting that names the columns. A site is a category, even if it is a number.
    """
    if not columns:
        return []
    body, subgroups = read_table(spec)[cases.rows - 1], []
    for name in columns:
        column = grouping_column(name, key, body.columns, spec, cases.features)
        values, levels = _values(body, column, spec, cases, key)
        known = ~np.isnan(values)
        if not known.any():
            raise RoughdxError(f"{key}: the column {column!r} has no categories and no numbers.")
        if levels is None:
            levels, values = _bands(values, known)
        count = len(np.unique(values[known])) + (not known.all())
        # The groups are named in the report, so they must not be patients.
        if column == cases.id or count > min(MAX_LEVELS, len(np.unique(cases.groups)) / 2):
            raise RoughdxError(
                f"{key}: the column {column!r} names patients, or has too many groups. It may have "
                f"{MAX_LEVELS}, and half as many as there are patients."
            )
        subgroups.append(_pool_rare_levels(column, levels, np.where(known, values, np.nan), cases))
    return subgroups


def _pool_rare_levels(
    column: str, levels: list[str], values: np.ndarray, cases: Cases
) -> Subgroups:
    """Group the cases by level, pooling the rare levels and putting missing values last."""
    values = np.where(np.isin(values, rare_levels(values, cases.groups)), len(levels), values)
    used, codes = np.unique(np.nan_to_num(values, nan=len(levels) + 1), return_inverse=True)
    return Subgroups(column, [[*levels, RARE, MISSING][int(at)] for at in used], codes)


def _values(
    body: pl.DataFrame, column: str, spec: Data, cases: Cases, key: str
) -> tuple[np.ndarray, list[str] | None]:
    if column in cases.features:
        place = cases.features.index(column)
        return cases.X[:, place], cases.levels[place]
    marks = [
        mark for name in (EVERY_COLUMN, column) for mark in cases.conventions.marks.get(name, ())
    ]
    cells = without_marks(body[column], marks).to_frame()
    reader = NumberReader(body, cases.rows, spec.model_copy(update={"range": None}))
    coding = coding_by_column(body, with_coding(spec), {}).get(column)
    is_category = key == "site" or (coding and coding.codes)
    judged = None if is_category else judge_all(cells, reader, {}, ()).get(column)
    if judged is None or not judged.is_feature:
        judged = judge_all(cells, reader, {column: "categorical"}, ())[column]
    if coding:
        judged = as_coded({column: judged}, {column: coding}, cases.rows, spec)[column]
    return judged.values, judged.levels


def _bands(values: np.ndarray, known: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Cut a measurement into thirds, at cuts rounded so that none is a patient's exact value.

    >>> _bands(np.arange(300.0), np.full(300, True))[0]
    ['below 100', '100 to below 200', '200 or more']
    >>> _bands(np.arange(2005.0, 2026), np.full(21, True))[0]
    ['below 2012', '2012 to below 2018', '2018 or more']
    """
    if len(distinct := np.unique(values[known])) <= MOST_CODES:
        return [f"{value:g}" for value in distinct], np.searchsorted(distinct, values)
    thirds = np.quantile(values[known], [1 / 3, 2 / 3])
    spread = np.ptp(thirds) or np.median(np.diff(distinct))
    digits = -int(np.floor(np.log10(spread / 2)))
    cuts = thirds.round(digits)
    # Where a third or more share the lowest value, as zeros often do, no case lies below it.
    cuts = np.unique(np.where(cuts > distinct[0], cuts, cuts + 10.0**-digits).round(digits))
    between = [f"{low:g} to below {high:g}" for low, high in pairwise(cuts)]
    return [f"below {cuts[0]:g}", *between, f"{cuts[-1]:g} or more"], np.digitize(values, cuts)
