"""Choose a few conditions, and give each a few whole points.

A few yes/no conditions sort the rows into a few cells, so a fit costs the same for any table.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from roughdx.methods.numerics.ridge import fit_ridge, with_ones

_PENALTY = 3.0
# The conditions that a score test finds most promising are then fitted in full.
_SHORTLIST = 8
_SWEEPS = 3


@dataclass(frozen=True)
class Cells:
    """Row i is in the cell `member[i]`, whose conditions hold as in `patterns[member[i]]`."""

    patterns: np.ndarray
    member: np.ndarray
    sizes: np.ndarray
    sums: np.ndarray

    @classmethod
    def of(cls, met: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> "Cells":
        """Group the cases that meet the same conditions. `met` has a row for each condition."""
        bits = 1 << np.arange(len(met))
        used = np.flatnonzero(np.bincount(codes := (bits @ met).astype(int)))
        member = np.searchsorted(used, codes)
        patterns = (used[:, None] & bits > 0).astype(float)
        return cls(
            patterns, member, np.bincount(member, weights), np.bincount(member, weights * targets)
        )


def choose(met: np.ndarray, targets: np.ndarray, most: int, weights: np.ndarray) -> list[int]:
    """Add the best condition until there are enough, then swap each for a better one."""
    chosen: list[int] = []
    for _ in range(min(most, len(met))):
        chosen.append(_best_addition(met, targets, weights, chosen))
    unchanged = 1
    for _ in range(_SWEEPS * len(chosen)):
        if unchanged >= len(chosen):
            break
        old, *rest = chosen
        chosen = [*rest, _best_addition(met, targets, weights, rest, old)]
        unchanged = unchanged + 1 if chosen[-1] == old else 1
    return chosen


def _best_addition(
    met: np.ndarray, targets: np.ndarray, weights: np.ndarray, kept: list[int], *rivals: int
) -> int:
    cells = Cells.of(met[kept], targets, weights)
    design = with_ones(cells.patterns)
    fitted, _, curvature = fit_ridge(design, cells.sums / cells.sizes, _PENALTY, cells.sizes)
    chance = expit(design @ fitted)
    by_cell = np.c_[design * (chance * (1 - chance))[:, None], -chance][cells.member]
    by_cell[:, -1] += targets
    sums = met @ (by_cell * weights[:, None])
    shared, slope = sums[:, :-1], sums[:, -1]
    information = (
        shared[:, 0] + _PENALTY - (shared * np.linalg.solve(curvature, shared.T).T).sum(axis=1)
    )
    gains = (slope**2 / information).round(7)
    gains[[*kept, *rivals]] = -1
    tried = [
        *rivals,
        *(
            condition
            for condition in np.argsort(-gains, kind="stable")[:_SHORTLIST]
            if gains[condition] >= 0
        ),
    ]
    sizes, sums = (
        np.array([np.bincount(cells.member, met[condition] * of) for condition in tried])
        for of in (weights, weights * targets)
    )
    sizes, sums = np.c_[cells.sizes - sizes, sizes], np.c_[cells.sums - sums, sums]
    doubled = np.c_[np.r_[design, design], np.arange(2 * len(design)) >= len(design)]
    shares = sums / np.where(sizes > 1e-9, sizes, 1)
    losses = fit_ridge(doubled, shares, _PENALTY, sizes, np.r_[fitted, 0])[1]
    return int(tried[losses.round(6).argmin()])


def whole_points(
    met: np.ndarray, targets: np.ndarray, most: int, weights: np.ndarray
) -> np.ndarray:
    """Signed points of at most `most`: the best rounding of the coefficients, at any scale."""
    cells = Cells.of(met, targets, weights)
    shares = cells.sums / cells.sizes
    exact = fit_ridge(with_ones(cells.patterns), shares, _PENALTY, cells.sizes)[0][1:].round(7)
    if not exact.any():
        return np.zeros(len(met), dtype=int)
    scales = np.arange(0.6, most + 0.5, 0.05)[:, None] / np.abs(exact).max()
    tried = np.unique(np.rint(scales * exact).astype(int), axis=0)
    tried = tried[np.argsort(np.abs(tried).sum(axis=1), kind="stable")]
    totals = with_ones((tried @ cells.patterns.T)[..., None])
    losses = fit_ridge(totals, shares, 1e-3, cells.sizes)[1]
    # Smaller points are easier to add up, and win unless larger ones fit plainly better.
    return tried[np.argmax(losses.round(6) <= losses.min() + 0.1)]
