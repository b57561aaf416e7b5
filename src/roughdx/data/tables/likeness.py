"""Test whether the rows of a supposed group are more alike than rows of different groups."""

from dataclasses import dataclass

import numpy as np

from roughdx.data.tables.leaks import COARSE

MOST_ROWS = 40  # A larger group is a kind of patient, not a patient.
# In standard errors: for a column that has the form of an id already, and for any other evidence.
LIKELY, SURE = 3.5, 5.0
_PAIRS, _COLUMNS, _SAMPLE = 600, 60, 2000
# Each row of `a` with a row that is joined to it, and with one that is not.
Triples = tuple[np.ndarray, np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Evidence:
    """How much more alike the rows of one group are than rows of different groups.

    Distances are in units of that between two rows taken at random.

    `distance` is that of joined rows, on average over the attributes. `gain` is how much closer
    that is than for the other rows, and `t` is the gain in standard errors.
    `best_gain` and `best_t` are those of the one fine attribute that shows it most
    clearly. `closest` is the least distance of joined rows in a fine attribute.
    """

    distance: float = 1
    gain: float = 0
    t: float = 0
    best_gain: float = 0
    best_t: float = 0
    closest: float = 1
    label_distance: float = 1
    label_gain: float = 0
    label_t: float = 0

    def alike(self, errors: float) -> bool:
        """Whether grouped rows are alike by at least `errors` standard errors.

        They may be so over all attributes, or nearly equal in one, as a height is over visits.
        """
        in_one = self.best_t >= errors + 0.5 and self.closest <= 0.2 and self.best_gain >= 0.4
        return in_one or (self.t >= errors and self.gain >= 0.3)

    def one_label(self, errors: float) -> bool:
        """Whether grouped rows nearly always share a label, by `errors` standard errors."""
        return self.label_t >= errors and self.label_distance <= 0.1


class Likeness:
    """Measures how alike rows are. Numbers count by rank, so neither units nor outliers matter."""

    def __init__(self, X: np.ndarray, is_number: np.ndarray, y: np.ndarray):
        self.X, self.y, self.rng = X, y, np.random.default_rng(0)
        self._is_number = is_number
        sample = X[spread(len(X), _SAMPLE)]
        self._sorted: dict[int, np.ndarray] = {}
        self._ranks: dict[int, np.ndarray] = {}
        self._chance: dict[int, float] = {}
        self.fine: list[int] = []
        self.varied: list[int] = []
        for column in spread(X.shape[1], _COLUMNS).tolist():
            known = np.sort(sample[~np.isnan(sample[:, column]), column])
            shares = np.unique(known, return_counts=True)[1] / max(len(known), 1)
            if len(shares) < 2:
                continue
            self.varied.append(column)
            self._sorted[column], self._chance[column] = known, 1 - (shares**2).sum()
            if is_number[column]:
                self._chance[column] = (1 - (shares**3).sum()) / 6
                if len(shares) > min(COARSE, len(X) / 8) and shares.max() <= 0.25:
                    self.fine.append(column)

    def ranks(self, column: int, rows: np.ndarray) -> np.ndarray:
        if len(self.X) > _SAMPLE:
            return self._ranks_of(column, self.X[rows, column])
        if column not in self._ranks:
            self._ranks[column] = self._ranks_of(column, self.X[:, column])
        return self._ranks[column][rows]

    def _ranks_of(self, column: int, values: np.ndarray) -> np.ndarray:
        known = self._sorted[column]
        ends = known.searchsorted(values) + known.searchsorted(values, "right")
        return np.where(np.isnan(values), np.nan, ends / (2 * len(known)))

    def by_key(self, keys: np.ndarray, ordered: bool, without: int | None = None) -> Evidence:
        """Compare rows that share a key with rows that do not. A NaN key joins no rows.

        With `ordered`, the other is the next key up or down: a measurement makes those rows nearly
        as alike as its equals, and an id does not.
        """
        order = self.rng.permutation(np.flatnonzero(~np.isnan(keys)))
        order = order[np.argsort(keys[order])]
        _, starts, sizes = np.unique(keys[order], return_index=True, return_counts=True)
        if len(sizes) < 3:
            return Evidence()
        group = np.repeat(np.arange(len(sizes)), sizes)
        at = np.flatnonzero((group[1:] == group[:-1]) & (sizes[group[1:]] <= MOST_ROWS))
        at = at[spread(len(at), _PAIRS)]
        same_group = group[at]
        other = (same_group + self.rng.integers(1, len(sizes), len(at))) % len(sizes)
        if ordered:
            step = self.rng.choice([-1, 1], len(at))
            other = np.where(
                (same_group + step >= 0) & (same_group + step < len(sizes)),
                same_group + step,
                same_group - step,
            )
        third = starts[other] + self.rng.integers(sizes[other])
        others = [column for column in self._chance if column != without]
        return self.weigh((order[at], order[at + 1], order[third]), others)

    def by_place(self) -> Evidence:
        """Compare adjacent rows with rows a little further apart, unless the file is sorted."""
        far = int(np.clip(len(self.y) // 10, 4, 20))
        at = spread(max(len(self.y) - far, 0), _PAIRS)
        # Many files list one class after another, or are sorted by a column within the classes.
        at = at[self.y[at] == self.y[at + far]]
        steps = np.nan_to_num(np.sign(self.X[at + 1][:, self.fine] - self.X[at][:, self.fine]))
        if (np.abs(steps.sum(axis=0)) > 0.5 * np.abs(steps).sum(axis=0) + 5).any() or len(
            self.fine
        ) < 2:
            return Evidence()
        return self.weigh((at, at + 1, at + far), self.fine)

    def weigh(self, triples: Triples, columns: list[int]) -> Evidence:
        """Compare each row's distance to its group mate with that to a row outside the group."""
        if len(triples[0]) < 4:
            return Evidence()
        rows = np.array(triples)
        chance = 1 - ((np.bincount(self.y) / len(self.y)) ** 2).sum()
        near, far = (self.y[rows[1:]] != self.y[rows[0]]) / max(chance, 1e-9)
        label = {"label_distance": float(near.mean()), "label_t": float(_t_statistic(far - near))}
        label["label_gain"] = float((far - near).mean())
        if not columns:
            return Evidence(**label)
        near, far = np.stack([self._distances(column, rows) for column in columns], axis=1)
        known = ~np.isnan(near + far)
        gains = np.where(known, far - near, 0)
        pooled = gains.sum(axis=0)
        fields = {"gain": pooled.sum() / max(known.sum(), 1), "t": float(_t_statistic(pooled))}
        fields["distance"] = near[known].mean() if known.any() else 1
        if (fine := np.isin(columns, self.fine) & (known.sum(axis=1) > len(pooled) / 2)).any():
            counts, t_values = known[fine].sum(axis=1), _t_statistic(gains[fine])
            fields["best_t"] = t_values.max()
            fields["best_gain"] = (gains[fine].sum(axis=1) / counts)[t_values.argmax()]
            fields["closest"] = (np.where(known, near, 0)[fine].sum(axis=1) / counts).min()
        return Evidence(**fields, **label)

    def _distances(self, column: int, rows: np.ndarray) -> np.ndarray:
        if self._is_number[column]:
            ranks = self.ranks(column, rows)
            return (ranks[1:] - ranks[0]) ** 2 / self._chance[column]
        codes = self.X[rows, column]
        return np.sign(np.abs(codes[1:] - codes[0])) / self._chance[column]


def spread(count: int, most: int) -> np.ndarray:
    """Return at most `most` evenly spaced indices below `count`."""
    return np.arange(min(count, most)) * max(count, most) // most


def _t_statistic(gains: np.ndarray) -> np.ndarray:
    error = np.maximum(gains.std(axis=-1), 0.05) / np.sqrt(gains.shape[-1])
    return gains.mean(axis=-1) / error
