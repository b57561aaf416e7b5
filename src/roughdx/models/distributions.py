"""A coarse record of each column's values in development, and the test of new cases against it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import chdtrc

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.comparison import ALPHA
from roughdx.privacy import FEWEST_PATIENTS, count_bounds

MOST_COLUMNS, _MOST_STEPS = 200, 6
# The share of patients that must have moved, however many show it.
LEAST_SHIFT = 0.05


@dataclass(frozen=True)
class Shift:
    column: str
    way: str


def distributions(cases: Cases, reliance: np.ndarray) -> dict[str, dict[str, Any]]:
    """Count patients by level or between round cuts, for the columns that matter most.

    Each count is rounded down by the privacy gate, so a few patients look like none.
    """
    X, recorded = _first_visits(cases, cases.X), {}
    for place in np.sort(np.argsort(-reliance.round(6), kind="stable")[:MOST_COLUMNS]):
        values, levels = X[:, place], cases.levels[place]
        known = values[~np.isnan(values)]
        cuts = None if levels else round_cuts(known)
        recorded[cases.features[place]] = {
            "cuts": cuts,
            "counts": [count_bounds(int(count))[0] for count in _counts(known, cuts, levels)],
            "missing": count_bounds(len(values) - len(known))[0],
        }
    return recorded


def shifts(recorded: dict[str, dict[str, Any]], cases: Cases, unseen: np.ndarray) -> list[Shift]:
    """The columns whose values or missing rates clearly differ, allowing for all these tests."""
    X, unseen = _first_visits(cases, cases.X), _first_visits(cases, unseen)
    alpha, found = ALPHA / max(2 * len(recorded), 1), []
    for name, before in recorded.items():
        place = cases.features.index(name)
        known, new_levels = X[~np.isnan(X[:, place]), place], unseen[:, place].sum()
        old = np.array([*before["counts"], 0])
        new = np.r_[_counts(known, before["cuts"], cases.levels[place]), new_levels]
        if (moved := _moved(old, new, alpha)) is not None:
            found.append(Shift(name, _way(moved, is_category=before["cuts"] is None)))
        old, new = np.array([old.sum(), before["missing"]]), np.r_[new.sum(), len(X) - new.sum()]
        if (moved := _moved(old, new, alpha)) is not None:
            found.append(Shift(name, f"missing {'more' if moved[1] > 0 else 'less'} often"))
    return found


def _first_visits(cases: Cases, cells: np.ndarray) -> np.ndarray:
    firsts = np.unique(cases.groups, return_index=True)[1]
    return cells if len(firsts) == len(cells) else cells[firsts]


def round_cuts(values: np.ndarray) -> list[float]:
    """Rounded quartiles, or the steps of a short scale, with enough patients on each side."""
    if len(distinct := np.unique(values)) < 2:
        return []
    quartiles = np.quantile(values, [0.25, 0.5, 0.75])
    digits = -int(np.floor(np.log10((np.ptp(quartiles) or values.std()) / 4)))
    cuts = np.unique(np.round(distinct if len(distinct) <= _MOST_STEPS else quartiles, digits))
    return [
        float(cut)
        for cut in cuts
        if FEWEST_PATIENTS <= (values <= cut).sum() <= len(values) - FEWEST_PATIENTS
    ]


def _counts(known: np.ndarray, cuts: list[float] | None, levels: list[str] | None) -> np.ndarray:
    if cuts is None:
        return np.bincount(known.astype(int), minlength=len(levels or ()))
    return np.bincount(np.searchsorted(cuts, known), minlength=len(cuts) + 1)


def _moved(old: np.ndarray, new: np.ndarray, alpha: float) -> np.ndarray | None:
    """The change in each cell's share, if a chi-squared test finds one and it is large enough."""
    if not old.sum() or new.sum() < FEWEST_PATIENTS:
        return None
    # Within what rounding hid, take the old counts that are most like the new ones.
    old = np.clip(new / new.sum() * old.sum(), old, old + FEWEST_PATIENTS - 1)
    table = np.array([old, new])[:, old + new > 0]
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    statistic = (np.maximum(np.abs(table - expected) - 0.5, 0) ** 2 / expected).sum()
    moved = new / new.sum() - old / old.sum()
    is_clear = chdtrc(max(table.shape[1] - 1, 1), statistic) < alpha
    return moved if is_clear and np.abs(moved).sum() / 2 >= LEAST_SHIFT else None


def _way(moved: np.ndarray, is_category: bool) -> str:
    if is_category:
        return "new categories" if moved[-1] >= LEAST_SHIFT else "another mix of categories"
    below = moved.cumsum()
    higher, lower = -below.min(), below.max()
    if min(higher, lower) > max(higher, lower) / 2:
        return "another spread of values"
    return "higher values" if higher > lower else "lower values"
