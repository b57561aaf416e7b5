"""Inputs on which no single cell can have much say."""

from dataclasses import dataclass

import numpy as np

_SAMPLE = 5000
# An input never leaves this many interquartile ranges from its median.
REACH = 3.0


@dataclass(frozen=True)
class RobustScale:
    """Each column has `roots` square roots taken to make it less skewed,
    is centred and scaled, and is squeezed smoothly within `REACH`. A missing cell becomes 0, and
    each column of `flagged` also gets an indicator of being missing.

    Square roots serve where others use logarithms, because they have the same bits on any CPU.
    """

    median: np.ndarray
    roots: np.ndarray
    centre: np.ndarray
    scale: np.ndarray
    flagged: np.ndarray

    @classmethod
    def learn(cls, table: np.ndarray) -> "RobustScale":
        sample = table[:: 1 + len(table) // _SAMPLE]
        ordered, known = np.sort(sample, axis=0), (~np.isnan(sample)).sum(axis=0)

        def quantiles(*shares: float) -> np.ndarray:
            places = np.rint(np.outer(shares, np.maximum(known - 1, 0))).astype(int)
            return np.nan_to_num(np.take_along_axis(ordered, places, axis=0))

        lowest, highest = (np.nan_to_num(end.reduce(table)) for end in (np.fmin, np.fmax))
        two_valued = ((table == lowest) | (table == highest) | np.isnan(table)).all(axis=0)
        marks = quantiles(0.05, 0.25, 0.5, 0.75, 0.95)
        tried = np.array([_rooted(marks, np.full(len(known), roots)) for roots in range(3)])
        with np.errstate(invalid="ignore"):
            skews = (tried[:, 4] + tried[:, 0] - 2 * tried[:, 2]) / (tried[:, 4] - tried[:, 0])
        skewed = (marks[0] >= 0) & (skews[0] > 0.3) & ~two_valued
        roots = np.where(skewed, np.abs(np.nan_to_num(skews)).argmin(axis=0), 0)
        far_low, low, middle, high, far_high = _rooted(marks, roots)
        whole = _rooted(highest, roots) - _rooted(lowest, roots)
        # Where half the rows agree, the quartiles coincide and a wider pair must serve.
        scale = np.maximum(high - low, (far_high - far_low) / 3)
        scale = np.where(two_valued, whole, np.where(scale > 0, scale, whole / 2))
        patterns = np.packbits(np.isnan(table), axis=0).T
        firsts = {
            pattern.tobytes(): at
            for at, pattern in reversed(list(enumerate(patterns)))
            if pattern.any()
        }
        flagged = np.array(sorted(firsts.values()), dtype=int)
        return cls(marks[2], roots, middle, np.where(scale > 0, scale, np.inf), flagged)

    @property
    def width(self) -> int:
        return len(self.centre) + len(self.flagged)

    def filled(self, table: np.ndarray) -> np.ndarray:
        """The table with its missing cells filled in, and not scaled."""
        return np.where(np.isnan(table), self.median, table)

    def values(self, table: np.ndarray) -> np.ndarray:
        """The scaled table, with NaN where a cell is missing."""
        scaled = ((_rooted(table, self.roots) - self.centre) / self.scale).clip(-1e6, 1e6)
        return scaled / np.sqrt(1 + (scaled / REACH) ** 2)

    def __call__(self, table: np.ndarray) -> np.ndarray:
        return np.hstack([np.nan_to_num(self.values(table)), np.isnan(table[:, self.flagged])])


def _rooted(values: np.ndarray, roots: np.ndarray) -> np.ndarray:
    for time in range(1, int(roots.max(initial=0)) + 1):
        values = np.where(roots >= time, np.sqrt(np.maximum(values, 0)), values)
    return values
