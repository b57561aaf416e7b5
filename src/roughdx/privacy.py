"""The gate for small counts. Whatever describes patients' values asks here what may be published.

Throughout, `patients` numbers the patient of each row, so that the visits of one person count once.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

# Whatever fewer patients share could describe them.
FEWEST_PATIENTS = 5
FEW, HIDDEN = f"<{FEWEST_PATIENTS}", "hidden"

# These name nobody.
_PLAIN = {"yes", "no", "y", "n", "true", "false", "t", "f", "m", "male", "female", "man", "woman"}
_PLAIN |= {"positive", "negative", "present", "absent", "normal", "abnormal", "left", "right"}
_PLAIN |= {"none", "low", "medium", "high", "mild", "moderate", "severe", *"0123456789"}
_CODE = re.compile(r"^\d[ _.:=-]+")  # As in "1_yes".


def is_few(patients: np.ndarray) -> bool:
    """Whether these rows belong to at least one patient, but to too few to be counted in public."""
    # The first rows nearly always settle it, which saves sorting a long column.
    return all(0 < len(np.unique(part)) < FEWEST_PATIENTS for part in (patients[:50], patients))


def most_rows_of_few(patients: np.ndarray) -> int:
    """The most rows that any group of fewer than `FEWEST_PATIENTS` patients has between them."""
    return int(np.sort(np.bincount(patients))[1 - FEWEST_PATIENTS :].sum())


def rare_levels(codes: np.ndarray, patients: np.ndarray) -> np.ndarray:
    """The levels of a category that too few patients have to be named."""
    known, width = ~np.isnan(codes), int(np.nanmax(codes, initial=0)) + 1
    counts = np.bincount(np.unique(patients[known] * width + codes[known].astype(int)) % width)
    return np.flatnonzero((counts > 0) & (counts < FEWEST_PATIENTS))


def common_levels(codes: np.ndarray, patients: np.ndarray) -> np.ndarray:
    """The levels of a category that enough patients have. No output names any other."""
    return np.setdiff1d(codes[~np.isnan(codes)], rare_levels(codes, patients)).astype(int)


def may_name_in_git(level: str, show_levels: bool) -> bool:
    """Whether a common level goes by its name, which may be a person's, in files that git tracks.

    >>> may_name_in_git("1_Yes", False), may_name_in_git("Dr Ames", False)
    (True, False)
    """
    return show_levels or _CODE.sub("", level.lower()) in _PLAIN


def rare_values(values: np.ndarray, patients: np.ndarray) -> np.ndarray:
    """The values that set a few patients apart in a column of numbers that is otherwise constant.

    A slope, mean or variance of such a column would rest on those patients alone.

    >>> rare_values(np.r_[np.zeros(20), 1, 7, np.nan], np.arange(23)).tolist()
    [1.0, 7.0]
    >>> rare_values(np.r_[np.zeros(20), np.arange(1, 6)], np.arange(25)).tolist()
    []
    """
    known = ~np.isnan(values)
    values, patients = values[known], patients[known]
    if is_few(patients):
        return np.unique(values)
    # If all but a few patients share a value, one of any five patients has no other.
    first = np.unique(patients[:50], return_index=True)[1]
    first = first if len(first) >= FEWEST_PATIENTS else np.unique(patients, return_index=True)[1]
    for usual in values[first[:FEWEST_PATIENTS]]:
        if is_few(patients[values != usual]):
            is_shared = not is_few(patients[values == usual])
            return np.unique(values[values != usual] if is_shared else values)
    return np.empty(0)


def indicator_runs(X: np.ndarray) -> Iterator[slice]:
    """The longest runs of adjacent columns of zeros and ones in which no row has two ones.

    Such a run may be one category, whose rare level the other columns give away.

    >>> list(indicator_runs(np.c_[[1, 1, 0], np.eye(3), [2, 3, 4]]))
    [slice(1, 4, None)]
    """
    is_one = np.ascontiguousarray(X.T == 1)
    indicators = np.flatnonzero((is_one.T | (X == 0) | np.isnan(X)).all(axis=0))
    for adjacent in np.split(indicators, np.flatnonzero(np.diff(indicators) > 1) + 1):
        if len(adjacent) < 2:
            continue
        start, end, has_one = int(adjacent[0]), int(adjacent[-1]) + 1, np.zeros(len(X), dtype=bool)
        for stop in range(start, end + 1):
            if stop - start > 1 and (stop == end or (has_one & is_one[stop]).any()):
                yield slice(start, stop)
            if stop < end:
                while (has_one & is_one[stop]).any():
                    has_one &= ~is_one[start]
                    start += 1
                has_one |= is_one[stop]


def published_count(count: int, patients: np.ndarray) -> int | str:
    """A count of rows as it may be published, when it is not known whose rows they are.

    It is hidden if a few patients could hold that many rows.

    >>> [published_count(count, np.arange(40) // 2) for count in (0, 4, 8, 9)]
    [0, '<5', 'hidden', 9]
    """
    if count < FEWEST_PATIENTS:
        return FEW if count else 0
    return HIDDEN if count <= most_rows_of_few(patients) else count


def count_bounds(count: int) -> tuple[int, int]:
    """The multiples of five below and above, for counts that overlap in too many ways to suppress.

    >>> count_bounds(0), count_bounds(1), count_bounds(12)
    ((0, 0), (0, 5), (10, 15))
    """
    return count - count % FEWEST_PATIENTS, count + -count % FEWEST_PATIENTS


@dataclass(frozen=True)
class Suppression:
    """What may not be published of a table that counts cases by level and class.

    `marks` has, for each level, what stands in place of its total, or None if that may be given.
    `by_class` is true for each level and class whose count is hidden. Those all read `HIDDEN`,
    since a mark of their own for the small ones would tell which class a rare patient is in.
    """

    marks: list[str | None]
    by_class: np.ndarray


def suppress_small_cells(
    levels: np.ndarray, classes: np.ndarray, patients: np.ndarray, shape: tuple[int, int]
) -> Suppression:
    """Hide each count of a few patients, and enough others that no sum gives it back.

    `levels` and `classes` have each row's place in a table of this `shape`. A row with another
    level, such as -1 for a missing cell, is not counted. The total of each class is taken to be
    public. The hidden cells form one block, each line and column of which holds enough patients,
    so a reader who subtracts learns only counts that could have been printed. Counts are hidden
    from the last level backwards and not by size, as the choice would tell something of them.

    >>> levels = np.repeat([0, 1, 2], [30, 30, 1])
    >>> suppress_small_cells(levels, np.arange(61) % 2, np.arange(61), (3, 2)).marks
    [None, 'hidden', '<5']
    """
    # No decision below needs to see more of a cell's patients than this.
    most = FEWEST_PATIENTS * (shape[0] + 1)
    counted, width = (levels >= 0) & (levels < shape[0]), int(patients.max(initial=0)) + 1
    pairs = np.unique((levels * shape[1] + classes)[counted] * width + patients[counted])
    cells = np.empty(shape, dtype=object)
    starts = np.searchsorted(pairs, np.arange(cells.size + 1) * width)
    for at in range(cells.size):
        cells.flat[at] = set((pairs[starts[at] : starts[at + 1]][:most] % width).tolist())
    marks = _total_marks(cells)
    few = np.array([[0 < len(cell) < FEWEST_PATIENTS for cell in line] for line in cells], bool)
    hidden = few.reshape(shape) | np.array([bool(mark) for mark in marks], bool)[:, None]
    lines, columns = hidden.any(axis=1), hidden.any(axis=0)
    while _widen(cells, lines, columns) or _widen(cells.T, columns, lines):
        pass
    return Suppression(marks, np.outer(lines, columns))


def _pooled(cells: np.ndarray) -> int:
    return len(set().union(*cells.flat))


def _total_marks(cells: np.ndarray) -> list[str | None]:
    sizes = np.array([_pooled(line) for line in cells], dtype=int)
    few = (sizes > 0) & (sizes < FEWEST_PATIENTS)
    hidden, spare = few.copy(), np.flatnonzero(sizes >= FEWEST_PATIENTS).tolist()
    # With this many, each small count could be any small number, whatever the others are.
    needed = FEWEST_PATIENTS + (FEWEST_PATIENTS - 1) * few.sum()
    while few.any() and _pooled(cells[hidden]) < needed:
        if not spare:
            return [HIDDEN] * len(cells)
        hidden[spare.pop()] = True
    return [FEW if few[at] else HIDDEN if hidden[at] else None for at in range(len(cells))]


def _widen(cells: np.ndarray, lines: np.ndarray, columns: np.ndarray) -> bool:
    """Add to the block's `columns` if one of its `lines` holds too few patients, and say if so."""
    short = [line for line in cells[lines] if _pooled(line[columns]) < FEWEST_PATIENTS]
    if not short or columns.all():
        return False
    spare = np.flatnonzero(~columns)
    useful = [column for column in spare if short[0][column]]
    columns[useful[-1:] or spare] = True
    return True
