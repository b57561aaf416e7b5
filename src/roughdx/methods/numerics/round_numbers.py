"""Numbers that a clinician can remember, and that are not one patient's exact value."""

import numpy as np

from roughdx.privacy import FEWEST_PATIENTS


def round_step(most: float) -> float:
    """The largest of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at most `most`.

    >>> round_step(0.3), round_step(70)
    (0.2, 50.0)
    """
    power = 10.0 ** np.floor(np.log10(most) + 1e-9)
    return float(max(digit * power for digit in (1, 2, 5) if digit * power <= most * 1.001))


def to_step(values: np.ndarray | float, step: np.ndarray | float) -> np.ndarray:
    """The nearest multiples, as they would be typed: 0.3, and not three times 0.1."""
    digits = 10.0 ** np.maximum(-np.floor(np.log10(step) + 1e-9), 0)
    return np.rint(values / step) * np.rint(step * digits) / digits + 0.0


def _place(spread: float) -> float:
    """The last decimal place that is within `spread`."""
    return float(10.0 ** np.floor(np.log10(spread) + 1e-9))


def _first_patients(groups: np.ndarray) -> list[int]:
    """The place of the first row of each patient, as far as `FEWEST_PATIENTS` of them."""
    firsts: dict[int, int] = {}
    for at, group in enumerate(groups):
        firsts.setdefault(group, at)
        if len(firsts) == FEWEST_PATIENTS:
            break
    return list(firsts.values())


def is_shared(value: float, values: np.ndarray, groups: np.ndarray) -> bool:
    holders = groups[values == value]
    return len(holders) >= FEWEST_PATIENTS and len(_first_patients(holders)) == FEWEST_PATIENTS


def blurred(
    value: float, values: np.ndarray, groups: np.ndarray, share: float, most: float = np.inf
) -> float:
    """A quantile of `values`, rounded unless enough patients share it.

    It is rounded within this `share` of their interquartile range, but within `most`. Where they
    are too few to have such a range, it keeps one digit.

    >>> blurred(37.4821, np.linspace(30, 40, 99), np.arange(99), 0.1)
    37.5
    >>> blurred(12.41, np.array([12.37, 12.41, 12.46]), np.arange(3), 0.1)
    10.0
    """
    if not value or is_shared(value, values, groups):
        return value
    ordered, enough = np.sort(values), len(set(groups[:1000].tolist())) >= 2 * FEWEST_PATIENTS
    spread = share * (ordered[3 * len(ordered) // 4] - ordered[len(ordered) // 4]) * enough
    return float(to_step(value, _place(min(spread, most) or abs(value))))


def usual_range(values: np.ndarray, groups: np.ndarray) -> tuple[float, ...]:
    """`inner_range` rounded outwards, or nothing if too few patients have a value.

    >>> usual_range(np.r_[np.linspace(57.3, 120, 90), np.full(5, 841.5)], np.arange(95) % 94)
    (60.0, 900.0)
    """
    low, high = inner_range(values, groups)
    if low >= high:
        return (low, high) if low == high and is_shared(low, values, groups) else ()
    steps = [_place(min((high - low) / 2, abs(end) or np.inf)) for end in (low, high)]
    ends = np.floor(round(low / steps[0], 9)), np.ceil(round(high / steps[1], 9))
    return tuple(float(to_step(end * step, step)) for end, step in zip(ends, steps, strict=True))


def inner_range(values: np.ndarray, groups: np.ndarray) -> tuple[float, float]:
    """The range that enough patients reach at each end. With too few, its ends are crossed."""
    if len(_first_patients(groups)) < FEWEST_PATIENTS:
        return np.inf, -np.inf
    order = np.argsort(values)
    low, high = (
        values[direction[_first_patients(groups[direction])[-1]]]
        for direction in (order, order[::-1])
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
