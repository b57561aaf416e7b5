"""Columns from which a study's follow-up time can be worked out."""

import numpy as np
import polars as pl

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.leak_names import names_late_age
from roughdx.data.tables.leaks import CHANCE, COARSE
from roughdx.data.tables.likeness import spread
from roughdx.data.tables.timed import CENSORED

_SAMPLE, _MOST_PAIRED = 2000, 300
# The share of the time's variance that gives it away: for a column's ranks, and for a difference.
_ALONE, _AS_DIFFERENCE = 0.9, 0.7


def time_echoes(cases: Cases) -> list[str]:
    """The features that copy the time, band it, or give it when another is subtracted.

    Only those with an event count. For the censored, an honest year of entry tells the time too.
    """
    if not (follow_up := cases.follow_up):
        return []
    ended = np.flatnonzero(follow_up.status != CENSORED)
    # Shuffled, so that the file's order does not settle ties in time.
    rows = np.random.default_rng(0).permutation(ended[spread(len(ended), _SAMPLE)])
    rows = rows[np.argsort(follow_up.time[rows], kind="stable")]
    time, X = follow_up.time[rows], cases.X[rows]
    numbers = [place for place, levels in enumerate(cases.levels) if levels is None]
    found = {
        place
        for place, values in enumerate(X.T)
        if _bands_time(values[~np.isnan(values)])
        or (not cases.levels[place] and _ranks_agree(values, time, len(cases.features)))
    }
    paired = [place for place in numbers if place not in found][:_MOST_PAIRED]
    found.update(paired[at] for at in _later_of_pairs(X[:, paired], time))
    found.update(place for place in numbers if names_late_age(cases.features[place]))
    return [cases.features[place] for place in sorted(found)]


def _explains(share: np.ndarray, rows: np.ndarray | int, least: float, tried: int) -> np.ndarray:
    """Whether this share of the variance is at least `least`, and more than chance explains."""
    chance = np.clip(1 - share, 0, 1) ** (np.maximum(rows - 3, 0) / 2)
    return (share >= least) & (chance < CHANCE / tried)


def _squared_correlation(columns: np.ndarray, time: np.ndarray) -> np.ndarray:
    """Of each column with the time, over its filled cells. It is 0 where either is constant."""
    known = ~np.isnan(columns)
    centred = []
    for values in (np.where(known, columns, 0), known * time[:, None]):
        values = values / np.maximum(np.abs(values).max(axis=0), 1e-300)
        centred.append(known * (values - values.sum(axis=0) / np.maximum(known.sum(axis=0), 1)))
    left, right = centred
    scale = (left**2).sum(axis=0) * (right**2).sum(axis=0)
    return np.where(scale > 1e-20, (left * right).sum(axis=0) ** 2 / np.maximum(scale, 1e-20), 0)


def _ranks_agree(values: np.ndarray, time: np.ndarray, tried: int) -> bool:
    """Whether a column rises or falls with the time. It may stop at a ceiling, as if cut there."""
    known = ~np.isnan(values)
    for rows in (known, values < np.fmax.reduce(values)):
        if rows.sum() >= max(3, known.sum() / 4):
            ranks, time_ranks = (pl.Series(side[rows]).rank().to_numpy() for side in (values, time))
            share = _squared_correlation(ranks[:, None], time_ranks)
            if _explains(share, len(ranks), _ALONE, tried).any():
                return True
    return False


def _bands_time(by_time: np.ndarray) -> bool:
    """Whether a column of few values, in the order of the time, hardly ever changes."""
    counts = np.unique(by_time, return_counts=True)[1]
    if not 2 <= len(counts) <= COARSE:
        return False
    by_chance = len(by_time) - (counts**2).sum() / len(by_time)
    changes = np.count_nonzero(np.diff(by_time))
    return bool(by_chance >= COARSE + len(counts) and changes < len(counts) + by_chance / 20)


def _later_of_pairs(X: np.ndarray, time: np.ndarray) -> set[int]:
    """The columns that give the time when another is subtracted, as two ages do."""
    later = set()
    X, time = X[:: 1 + len(X) // 300], time[:: 1 + len(X) // 300]
    for first in range(X.shape[1] - 1):
        gaps = X[:, [first]] - X[:, first + 1 :]
        share, rows = _squared_correlation(gaps, time), (~np.isnan(gaps)).sum(axis=0)
        for other in np.flatnonzero(_explains(share, rows, _AS_DIFFERENCE, X.shape[1] ** 2)):
            gap = gaps[:, other][~np.isnan(gaps[:, other])]
            # A time has one sign, whereas two strong predictors differ in both directions.
            if max((gap >= 0).mean(), (gap <= 0).mean()) >= 0.95:
                later.add(first if gap.sum() > 0 else first + 1 + int(other))
    return later
