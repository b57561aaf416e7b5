"""Standard scores."""

import numpy as np


def learn_scale(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation, which is infinite to silence a constant one."""
    # Scaled to at most 1 first, no square overflows and a constant column has no rounding error
    # to pass for spread. NumPy's order of summation follows the memory order, so fix that too.
    peak = np.abs(table).max(axis=0)
    unit = np.ascontiguousarray(table / np.where(peak > 0, peak, 1))
    spread = unit.std(axis=0) * peak
    return unit.mean(axis=0) * peak, np.where(spread > 0, spread, np.inf)
