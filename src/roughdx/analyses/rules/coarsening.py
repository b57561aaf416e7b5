"""A table rounded so that nothing learnt from it can give a patient's value back."""

from dataclasses import replace

import numpy as np

from roughdx.data.tables.cases import Cases

# Whatever fewer patients share could describe them.
FEWEST_PATIENTS = 5


def coarsened(cases: Cases) -> tuple[Cases, list[np.ndarray | None]]:
    """The cases with each number rounded up to a grid, and the grids. The extremes are drawn in."""
    X, grids = cases.X.copy(), list[np.ndarray | None]()
    for values, levels in zip(X.T, cases.levels, strict=True):
        known = ~np.isnan(values)
        grids.append(grid := None if levels else _grid(values[known], cases.groups[known]))
        if grid is not None:
            values[known] = grid[np.searchsorted(grid, values[known]).clip(max=len(grid) - 1)]
    return replace(cases, X=X), grids


def _grid(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Up to twenty-five round numbers, with enough patients at or beyond each end."""
    if len(np.unique(groups)) < 2 * FEWEST_PATIENTS:
        return np.zeros(1)
    low, high = _inner(values, groups), -_inner(-values, groups)
    if low >= high:
        return np.zeros(1)
    power = 10.0 ** np.floor(np.log10((high - low) / 10))
    step = max(one * power for one in (1, 2, 5) if one * power <= (high - low) / 9.99)
    step = max(step, 1) if (values == values.round()).all() else step
    steps = np.arange(np.ceil(round(low / step, 9)), np.floor(round(high / step, 9)) + 1)
    return np.array([float(f"{one:.12g}") for one in steps * step])


def _inner(values: np.ndarray, groups: np.ndarray) -> float:
    """The least value that enough patients reach down to."""
    order = np.argsort(values)
    firsts = np.sort(np.unique(groups[order], return_index=True)[1])
    return float(values[order[firsts[FEWEST_PATIENTS - 1]]])
