"""The conditions that a point score may choose among."""

import numpy as np

from roughdx.methods.numerics.round_numbers import inner_range, round_step, to_step

_SHARES = np.array([0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98])


def round_cuts(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Round numbers near the quantiles, each with enough patients below it and from it on.

    >>> round_cuts(np.linspace(18.3, 91.7, 60), np.arange(60)).tolist()
    [25.0, 35.0, 40.0, 50.0, 55.0, 60.0, 70.0, 75.0, 85.0]
    """
    ordered, distinct = np.sort(values), np.unique(values)

    def at(shares: np.ndarray) -> np.ndarray:
        return ordered[(shares.clip(0, 1) * (len(ordered) - 1)).round().astype(int)]

    if len(distinct) <= 12:
        # The roundest number that divides two neighbours is above one, and at most the other.
        steps = 10.0 ** np.floor(np.log10(np.diff(distinct)) + 1e-9)
        cuts = to_step(np.floor((distinct[1:] / steps).round(9)) * steps, steps)
    else:
        # Finer where values are dense, as the low ones of a skewed marker are.
        near = at(_SHARES + 0.1) - at(_SHARES - 0.1)
        least = np.diff(distinct).min()
        steps = np.array([round_step(max(spread / 2, least)) for spread in near])
        cuts = to_step(at(_SHARES), steps)
        cuts = np.where(cuts > ordered[0], cuts, to_step(cuts + steps, steps))
    low, high = inner_range(values, groups)
    return np.unique(cuts[(cuts > low) & (cuts <= high)])
