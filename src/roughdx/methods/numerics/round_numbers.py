"""Numbers that a clinician can remember, and that are not one patient's exact value."""

import numpy as np

from roughdx.privacy import FEWEST_PATIENTS


def round_step(most: float) -> float:
    """The largest of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at most `most`.

    >>> round_step(0.3), round_step(70)
    (0.2, 50.0)
    """
    power = 10.0 ** np.floor(np.log10(most) + 1e-9)
    return float(max(one * power for one in (1, 2, 5) if one * power <= most * 1.001))


def to_step(values: np.ndarray | float, step: np.ndarray | float) -> np.ndarray:
    """The nearest multiples, as they would be typed: 0.3, and not three times 0.1."""
    digits = 10.0 ** np.maximum(-np.floor(np.log10(step) + 1e-9), 0)
    return np.rint(values / step) * np.rint(step * digits) / digits + 0.0


def to_spread(values: np.ndarray | float, spread: np.ndarray | float) -> np.ndarray:
    """Rounded at the last decimal place that is within `spread`, if there is any spread.

    >>> to_spread(np.array([37.4821, 251.0]), 0.4).tolist()
    [37.5, 251.0]
    """
    place = np.floor(np.log10(np.where(spread, spread, 1)) + 1e-9)
    return np.where(spread, to_step(values, 10.0**place), values)


def inner_range(values: np.ndarray, groups: np.ndarray) -> tuple[float, float]:
    """The range that enough patients reach at each end. With too few, its ends are crossed."""
    if len(np.unique(groups)) < FEWEST_PATIENTS:
        return np.inf, -np.inf
    order = np.argsort(values)
    low, high = (
        values[one[np.sort(np.unique(groups[one], return_index=True)[1])[FEWEST_PATIENTS - 1]]]
        for one in (order, order[::-1])
    )
    return float(low), float(high)


def round_grid(values: np.ndarray, groups: np.ndarray, steps: int, tail: float = 0) -> np.ndarray:
    """Evenly spaced round numbers, at least about `steps`, in the range that the values support.

    Enough patients, and the share `tail` of the values, lie at or beyond each end.

    >>> round_grid(np.arange(20.0, 90), np.arange(70), 5).tolist()
    [30.0, 40.0, 50.0, 60.0, 70.0, 80.0]
    """
    low, high = inner_range(values, groups)
    if low < high and (ends := np.quantile(values, [tail, 1 - tail], method="nearest")).std():
        low, high = max(low, ends[0]), min(high, ends[1])
    if low >= high:
        return np.empty(0)
    step = round_step((high - low) / steps)
    step = max(step, 1) if (values == values.round()).all() else step
    first, last = np.ceil(round(low / step, 9)), np.floor(round(high / step, 9))
    return to_step(np.arange(first, last + 1) * step, step)
