"""Whether rows come in clusters, as the visits of one patient do, when no column says so."""

import numpy as np
from scipy.special import ndtri

from roughdx.data.tables.likeness import SURE, Evidence, Likeness, spread

_ROWS, _PROBES, _COLUMNS, _WITNESSES, _NEIGHBOURS = 2000, 200, 30, 4, 24


def clustering(likeness: Likeness) -> str | None:
    """How the clusters show, in words, if they do."""
    if len(likeness.y) < 20:
        return None
    adjacent = likeness.by_place()
    if adjacent.t >= SURE - 1 and adjacent.gain >= 0.4 and adjacent.distance <= 0.5:
        return "Rows that follow each other are far more alike than others"
    if _knotted(likeness):
        return "Rows come in small clusters of near-identical values"
    # An age or a height stays the same over a patient's visits, whatever else changes.
    for column in _witnesses(likeness):
        if _marked(likeness.by_key(likeness.X[:, column], ordered=True, without=column)):
            return "Rows that are equal in one measurement are far more alike in others"
    return None


def _marked(found: Evidence) -> bool:
    return found.best_gain >= 0.3 and (
        found.best_t >= SURE + 1 or (found.t >= SURE and found.gain >= 0.25)
    )


def _witnesses(likeness: Likeness) -> list[int]:
    """The fine columns with the most values, among those in which many rows tie."""
    sample = likeness.X[spread(len(likeness.y), _ROWS)]
    counts = {column: len(np.unique(sample[:, column])) for column in likeness.fine}
    tied = [column for column, count in counts.items() if count <= 0.7 * len(sample)]
    return sorted(tied, key=lambda column: -counts[column])[:_WITNESSES]


def _knotted(likeness: Likeness) -> bool:
    """Whether rows have a few close neighbours and then a gap.

    The yardstick is a table of independent rows with the same values and correlations.
    """
    rows = np.arange(len(likeness.y))
    usual = [one for one in likeness.fine if np.isnan(likeness.X[:, one]).mean() < 0.2]
    columns = np.array(usual, dtype=int)[spread(len(usual), _COLUMNS)]
    if len(columns) < 2:
        return False
    if len(rows) > _ROWS:  # A random sample would break the clusters up; a slice keeps many whole.
        widest = max(columns, key=lambda one: len(np.unique(likeness.X[:_ROWS, one])))
        middle = np.abs(likeness.X[:, widest] - np.nanmedian(likeness.X[:, widest]))
        rows = np.argpartition(middle, _ROWS)[:_ROWS]
    ranks = np.nan_to_num(np.array([likeness.ranks(one, rows) for one in columns]).T, nan=0.5)
    scores = ndtri(ranks.clip(1e-3, 1 - 1e-3))
    scores -= scores.mean(axis=0)
    scales, axes = np.linalg.eigh(scores.T @ scores)
    root, ordered = (axes * np.sqrt(scales.clip(0))) @ axes.T, np.sort(ranks, axis=0)

    def independent() -> np.ndarray:
        drawn = likeness.rng.normal(size=ranks.shape) @ root
        return np.take_along_axis(ordered, drawn.argsort(axis=0).argsort(axis=0), axis=0)

    squares = _squares(ranks)
    real = _gaps(ranks, squares)
    drawn = (independent() for _ in range(1 + 150 // len(rows)))
    null = np.concatenate([_gaps(one, _squares(one)) for one in drawn])
    excess, error = real.mean() - null.mean(), null.std() * np.sqrt(1 / len(real) + 1 / len(null))
    far = min(_NEIGHBOURS, len(rows) // 20) + 1
    order = rows[np.argpartition(squares, (0, far))]
    found = likeness.weigh((rows[spread(len(rows), _PROBES)], order[:, 0], order[:, far]), [])
    if excess > SURE * error and excess > 0.22:
        return True
    # Faint clusters count if a row shares its label more with its closest neighbour than with one
    # that is a little farther. In a crowded table, where clusters touch, only that shows them.
    faint = excess > 2.5 * error and found.label_t >= 3
    return faint or (found.label_t >= SURE - 1 and found.label_gain >= 0.35)


def _squares(points: np.ndarray) -> np.ndarray:
    """Squared distances from some rows to all others."""
    probes, lengths = spread(len(points), _PROBES), (points**2).sum(axis=1)
    squares = lengths[probes, None] + lengths - 2 * points[probes] @ points.T
    squares[np.arange(len(probes)), probes] = np.inf
    return squares


def _gaps(points: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """For some rows, the widest step from one neighbour's distance to the next one's.

    Among evenly scattered points, k times the logarithm of the k-th step has one law for all k.
    """
    most = min(_NEIGHBOURS, len(points) // 6)
    nearest = np.sort(np.partition(squares, most)[:, : most + 1])
    # Rounded values tie by chance, so no two rows count as closer than the rounding.
    grain = sum(1 / len(np.unique(column)) ** 2 for column in points.T) / 4
    steps = np.diff(np.log(nearest.clip(0) + grain)) / 2
    steps *= np.arange(1, most + 1)
    # In units of a usual step, which is wider where one column is derived from others.
    return np.log1p(steps.max(axis=1) / max(np.quantile(steps, 0.6), 1e-3))
