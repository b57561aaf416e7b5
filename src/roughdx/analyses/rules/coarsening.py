"""A table rounded so that nothing learnt from it can give a patient's value back."""

from dataclasses import replace

import numpy as np

from roughdx.data.tables.cases import Cases
from roughdx.methods.numerics.round_numbers import round_grid
from roughdx.privacy import FEWEST_PATIENTS, rare_levels


def coarsened(cases: Cases) -> tuple[Cases, list[np.ndarray | None]]:
    """The cases with each number rounded up to a grid, and the grids.

    The extremes are drawn in, and a level that few patients have becomes a missing cell.
    """
    X, grids = cases.X.copy(), list[np.ndarray | None]()
    for values, levels in zip(X.T, cases.levels, strict=True):
        known = ~np.isnan(values)
        grids.append(grid := None if levels else _grid(values[known], cases.groups[known]))
        if grid is None:
            values[np.isin(values, rare_levels(values, cases.groups))] = np.nan
        else:
            values[known] = grid[np.searchsorted(grid, values[known]).clip(max=len(grid) - 1)]
    return replace(cases, X=X), grids


def _grid(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Up to twenty-five round numbers, with enough patients at or beyond each end."""
    enough = len(np.unique(groups)) >= 2 * FEWEST_PATIENTS
    return grid if enough and len(grid := round_grid(values, groups, 10)) else np.zeros(1)
