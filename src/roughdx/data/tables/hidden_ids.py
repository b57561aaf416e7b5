"""Ids that no name gives away, found by how they behave: small groups of alike rows."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import pdtrc

from roughdx.data.tables.bands import holds_bands
from roughdx.data.tables.identifiers import are_long_numbers, names_people, names_site, words_of
from roughdx.data.tables.likeness import LIKELY, MOST_ROWS, SURE, Evidence
from roughdx.data.tables.sheet import Sheet, id_keys, runs_of, typed_once
from roughdx.data.tables.spelling import is_unnamed

FEWEST_GROUPS = 8
_GAP, _WORD = r"[-_./# ]", r"[^-_./# ]{1,8}"
# A stem and a short mark, as in 701_2, P01b or V2-701: for when all ids have a mark, and when
# some have none.
_STEMS = {
    rf"^(.+){_GAP}{_WORD}$": rf"^(.+?)(?:{_GAP}{_WORD})?$",
    r"^(.*\d)[A-Za-z]{1,5}\d?$": r"^(.+?)(?:(?<=\d)[A-Za-z]{1,5}\d?)?$",
    rf"^{_WORD}{_GAP}(.+)$": rf"^(?:{_WORD}{_GAP})?(.+)$",
}
_GROUPS = "it puts the rows into many small groups that are alike, or that share a label"
_SERIAL = "its long numbers seem to have been handed out"


@dataclass(frozen=True, order=True)
class Claim:
    """The evidence that a column is a patient id. Stronger claims sort later.

    Of two columns the one with more `values` is the better id, since names can coincide.
    """

    sure: bool
    values: int
    column: str
    reason: str


def likeliest_id(sheet: Sheet, used: str | None) -> Claim | None:
    """The column, other than `used`, that behaves most like a patient id, if any does."""
    candidates = (
        name
        for name in sheet.cells.columns
        if name != used and sheet.columns[name].declared in (None, "ignore")
        if not names_site(name) and not holds_bands(sheet.columns[name].levels)
    )
    return max(filter(None, (_claim(sheet, name) for name in candidates)), default=None)


def _claim(sheet: Sheet, name: str) -> Claim | None:
    """Weigh the evidence that a column is a patient id, or return None if there is none."""
    column, cells = sheet.columns[name], sheet.cells[name]
    is_text, values = column.account.type != "number", np.empty(0)
    if not is_text:
        values = cells[sheet.at].cast(pl.Float64, strict=False).to_numpy()
    distinct = np.unique(values[~np.isnan(values)])
    long, run = are_long_numbers(distinct), _is_consecutive(distinct)
    if not (is_text or long or run):
        return None
    once = cells.null_count() >= len(cells) / 5 and typed_once(cells)
    if once:
        codes = runs_of(cells)[sheet.at]
    elif column.is_feature and not long:
        codes = sheet.X[:, sheet.features.index(name)]
    else:
        codes = _codes(id_keys(cells[sheet.at])) if is_text or distinct[-1] > 2**53 else values
    groups = len(np.unique(codes))
    if _has_small_groups(codes):
        place = sheet.features.index(name) if column.is_feature else None
        evidence = sheet.likeness.by_key(codes, ordered=once or not is_text, without=place)
        if column.declared == "ignore":
            sure = True if evidence.alike(SURE) else None
        elif is_text and names_people(name) and groups >= len(codes) / 10:
            sure = True
        elif is_text and column.is_feature:
            sure = _judge_category_as_id(evidence)
        elif run and not long:
            sure = _judge_counter_as_id(evidence)
        elif evidence.alike(LIKELY) or evidence.one_label(LIKELY):
            many = len(distinct) <= 0.9 * np.isfinite(values).sum()
            many = many and (evidence.label_t >= 2 or evidence.distance <= 0.35)
            sure = is_text or run or bool(many and not _rises_with_label(values, sheet.y))
        else:
            sure = None
        if sure is not None:
            return Claim(sure, groups, name, _GROUPS)
    if long and column.is_feature and (run or _are_serial_numbers(name, values, distinct, sheet)):
        return Claim(False, groups, name, _SERIAL)
    return None


def _judge_category_as_id(evidence: Evidence) -> bool | None:
    """Judge a categorical column as an id: True if sure, False if possible, and None if not.

    A diagnosis code makes its rows somewhat alike too, so an id must make them nearly equal.
    """
    same = evidence.one_label(LIKELY) and evidence.closest <= 0.2
    if evidence.alike(LIKELY) and (same or evidence.distance <= 0.2):
        return True
    return False if evidence.alike(SURE) or evidence.one_label(SURE) else None


def _judge_counter_as_id(evidence: Evidence) -> bool | None:
    """Judge consecutive numbers as an id: True if sure, False if possible, None if not."""
    if evidence.one_label(LIKELY) or (evidence.alike(LIKELY) and evidence.distance <= 0.35):
        return True
    return False if evidence.alike(SURE) else None


def _are_serial_numbers(name: str, values: np.ndarray, distinct: np.ndarray, sheet: Sheet) -> bool:
    """Whether long numbers seem to be serial numbers.

    They do if the column has no name, orders the file, or has more ties than a measurement would.
    """
    if len(distinct) < 2 * FEWEST_GROUPS:
        return False
    steps = np.diff(values)
    rising = name == next(iter(sheet.columns)) and (steps > 0).sum() > 3 * (steps < 0).sum() + 20
    unrounded = values[np.isfinite(values) & (values % 5 != 0)]
    ties = len(unrounded) - len(np.unique(unrounded))
    gaps = np.diff(distinct)
    chance = 2 * len(distinct) * gaps.min() / np.median(gaps)
    return bool(is_unnamed(name) or rising or (ties and pdtrc(ties - 1, chance) < 1e-4))


def _is_consecutive(distinct: np.ndarray) -> bool:
    """Whether the values count up from 0, 1, 101 or the like, with hardly one left out."""
    if len(distinct) < FEWEST_GROUPS:
        return False
    start = distinct[0] >= 10_000 or (distinct[0] >= 0 and distinct[0] % 100 <= 1)
    return bool(start and len(distinct) >= 0.9 * (np.ptp(distinct) + 1))


def _rises_with_label(values: np.ndarray, y: np.ndarray) -> bool:
    """Whether the size of the values predicts the label, as a patient's count may and an id does
    not.
    """
    rows = np.unique(values, return_index=True)[1]
    places = np.linspace(-1, 1, len(rows))
    sums = np.bincount(y[rows], places) ** 2 / np.maximum(np.bincount(y[rows]), 1)
    return bool(sums.sum() / places.var() > LIKELY**2 + 2 * (len(sums) - 2))


def _codes(keys: pl.Series) -> np.ndarray:
    return keys.rank("dense").cast(pl.Float64).to_numpy()


def _has_small_groups(codes: np.ndarray) -> bool:
    """Whether there are many groups, nearly all small, and more than a few rows share one."""
    sizes = np.unique(codes[~np.isnan(codes)], return_counts=True)[1]
    small = sizes[sizes <= MOST_ROWS]
    enough = len(small) >= FEWEST_GROUPS and small.sum() >= 0.7 * len(codes)
    return bool(enough and small.sum() - len(small) >= 4)


def marked_repeats(sheet: Sheet) -> tuple[str, str] | None:
    """Find a column of ids with a mark for each visit, and the pattern that extracts the patient.

    It is never assumed: 701_2 may be a patient's second visit, or a site's second patient.
    """
    for name in sheet.cells.columns:
        column = sheet.columns[name]
        if column.is_feature or words_of(name) == ["usubjid"]:  # CDISC's id of a whole person.
            continue
        cells = sheet.cells[name][sheet.at].cast(pl.String)
        if cells.n_unique() < 0.8 * len(cells) or not cells.head(50).str.contains(r"\d").any():
            continue
        for place, (pattern, lenient) in enumerate(_STEMS.items()):
            stems = cells.str.extract(pattern)
            if not stems.count() or not _has_small_groups(codes := _codes(stems.fill_null(cells))):
                continue
            if _are_sites(codes, sheet):
                continue
            evidence = sheet.likeness.by_key(codes, ordered=False)
            is_id = column.identifier or column.declared == "id"
            few = is_id and place == 0 and 1.5 <= len(codes) / np.nanmax(codes) <= 5
            # Every patient has a first visit, but a site's patients have numbers of their own.
            marks = cells.str.extract(f"{_GAP}([0-9]{{1,5}})$").drop_nulls()
            few = few and marks.n_unique() <= len(cells) / 2
            if few or evidence.alike(LIKELY) or evidence.one_label(LIKELY):
                return name, pattern if stems.count() == cells.count() else lenient
    return None


def _are_sites(stems: np.ndarray, sheet: Sheet) -> bool:
    """Whether the stems of some ids part the rows just as a column of sites does."""
    for name in sheet.cells.columns:
        if names_site(name) or names_site(f"{name} id"):
            pairs = pl.DataFrame({"stem": stems, "site": sheet.cells[name][sheet.at]})
            if pairs.n_unique() == pairs["stem"].n_unique() == pairs["site"].n_unique():
                return True
    return False
