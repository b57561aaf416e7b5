"""Where a measurement's limits and knots go, and whether it gets a logarithm.

All of them are published, so they are round numbers within the range that enough patients reach.
"""

import numpy as np

from roughdx.methods.numerics.round_numbers import round_step, to_step, usual_range

_KNOT_QUANTILES = (0.05, 0.35, 0.65, 0.95)
# A value further than this many spans of the middle nine tenths beyond them is an outlier.
_FENCE = 2.0
_SKEWED = 0.2


def limits_of(values: np.ndarray, patients: np.ndarray) -> tuple[float, ...]:
    """The round values at which a curve goes flat, or nothing if the values hardly vary."""
    low, middle, high = _quantiles(values, (0.05, 0.5, 0.95))
    if low < high:
        reach = _FENCE * (high - low)
        # A skewed laboratory value is an outlier only if its logarithm is one too.
        ratio = high / middle if middle > 0 else 1
        values = values.clip(low - reach, max(high + reach, high * ratio))
    limits = usual_range(values, patients)
    return limits if len(set(limits)) == 2 else ()


def log_shift(values: np.ndarray, lowest: float) -> float | None:
    """A round s that makes ln(x + s) about symmetric, or None if x is not skewed to the right."""
    low, middle, high = _quantiles(values, (0.05, 0.5, 0.95))
    if lowest < 0 or high + low - 2 * middle <= _SKEWED * (high - low):
        return None
    shift = (middle * middle - low * high) / (high + low - 2 * middle)
    if lowest > 0 and shift < middle / 2:
        return 0.0
    return _one_digit(max(shift, _quantiles(values[values > 0], (0.1,))[0]))


def log_floor(values: np.ndarray) -> float:
    """A round number a little below the least value, past which a logarithm is not followed."""
    return _one_digit(values.min() / 2)


def knots_of(values: np.ndarray) -> list[float]:
    """Three or four round knots near the usual quantiles, or none if three cannot be had."""
    # Where many rows share a value, their quantiles coincide.
    for sample in values, np.unique(values):
        # Values that differ only by a rounding error are one value.
        marks = np.unique([float(f"{mark:.9g}") for mark in _quantiles(sample, _KNOT_QUANTILES)])
        if len(marks) >= 3:
            gaps = np.diff(marks)
            nearest = np.minimum(np.r_[gaps[0], gaps], np.r_[gaps, gaps[-1]])
            steps = np.array([round_step(gap / 2) for gap in nearest])
            return to_step(marks, steps).tolist()
    return []


def _quantiles(values: np.ndarray, shares: tuple[float, ...]) -> np.ndarray:
    return np.sort(values)[np.rint(np.multiply(shares, len(values) - 1)).astype(int)]


def _one_digit(value: float) -> float:
    """The largest of 1, 2 and 5 times a power of ten that is at most `value`, as it is typed."""
    return float(f"{round_step(value):.0e}")
