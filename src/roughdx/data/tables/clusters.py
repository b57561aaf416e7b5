"""Whether rows come in clusters, as the visits of one patient do, when no column says so."""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtri, pdtrc

from roughdx.data.tables.likeness import SURE, Evidence, Likeness, spread

_ROWS, _PROBES, _COLUMNS, _WITNESSES, _NEIGHBOURS = 2000, 200, 30, 4, 24
# A near copy is within this share of the ranks in a usual measurement, and the gap to the next
# neighbour is this many usual steps.
_CLOSE, _APART, _FEWEST_COPIES = 0.06, 5, 5


def clustering(likeness: Likeness, data_rows: np.ndarray) -> str | None:
    """Describe the evidence that rows come in clusters, or return None if there is none.

    `data_rows` has each row's place in the file.
    """
    if len(likeness.y) < 20:
        return None
    adjacent = likeness.by_place()
    if adjacent.t >= SURE - 1 and adjacent.gain >= 0.4 and adjacent.distance <= 0.5:
        return "Rows that follow each other are far more alike than others"
    if pair := _near_copies(likeness):
        first, second = sorted(data_rows[list(pair)])
        return f"Some rows, such as data rows {first} and {second}, are near copies of each other"
    if _has_tight_clusters(likeness):
        return "Rows come in small clusters of near-identical values"
    # An age or a height stays the same over a patient's visits, whatever else changes.
    for column in _tied_measurements(likeness):
        if _shows_clusters(likeness.by_key(likeness.X[:, column], ordered=True, without=column)):
            return "Rows that are equal in one measurement are far more alike in others"
    return None


def _shows_clusters(evidence: Evidence) -> bool:
    return evidence.best_gain >= 0.3 and (
        evidence.best_t >= SURE + 1 or (evidence.t >= SURE and evidence.gain >= 0.25)
    )


def _tied_measurements(likeness: Likeness) -> list[int]:
    """Choose measurements that may be constant within a patient: many values, yet many ties."""
    sample = likeness.X[spread(len(likeness.y), _ROWS)]
    counts = {column: len(np.unique(sample[:, column])) for column in likeness.fine}
    tied = [column for column, count in counts.items() if count <= 0.7 * len(sample)]
    return sorted(tied, key=lambda column: -counts[column])[:_WITNESSES]


def _sample(likeness: Likeness) -> tuple[np.ndarray, np.ndarray]:
    """The rows and the fine columns in which to look for close neighbours."""
    rows = np.arange(len(likeness.y))
    usual = [column for column in likeness.fine if np.isnan(likeness.X[:, column]).mean() < 0.2]
    columns = np.array(usual, dtype=int)[spread(len(usual), _COLUMNS)]
    if len(rows) > _ROWS and len(columns):
        # A random sample would break the clusters up; a slice keeps many whole.
        widest = max(columns, key=lambda column: len(np.unique(likeness.X[:_ROWS, column])))
        middle = np.abs(likeness.X[:, widest] - np.nanmedian(likeness.X[:, widest]))
        rows = np.argpartition(middle, _ROWS)[:_ROWS]
    return rows, columns


def _ranks(likeness: Likeness, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return np.nan_to_num(np.array([likeness.ranks(column, rows) for column in columns]).T, nan=0.5)


def _simulate_independent(
    ranks: np.ndarray, tables: int, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """Simulate tables of independent rows with the same values and correlations as `ranks`."""
    scores = ndtri(ranks.clip(1e-3, 1 - 1e-3))
    scores -= scores.mean(axis=0)
    scales, axes = np.linalg.eigh(scores.T @ scores)
    root, ordered = (axes * np.sqrt(scales.clip(0))) @ axes.T, np.sort(ranks, axis=0)
    for _ in range(tables):
        drawn = rng.normal(size=ranks.shape) @ root
        yield np.take_along_axis(ordered, drawn.argsort(axis=0).argsort(axis=0), axis=0)


def _has_tight_clusters(likeness: Likeness) -> bool:
    """Whether rows have a few close neighbours and then a gap, as independent rows would not."""
    rows, columns = _sample(likeness)
    if len(columns) < 2:
        return False
    ranks, probes = _ranks(likeness, rows, columns), spread(len(rows), _PROBES)
    squares = _squared_distances(ranks, probes)
    real = _widest_steps(ranks, squares)
    drawn = _simulate_independent(ranks, 1 + 150 // len(rows), likeness.rng)
    null = np.concatenate(
        [_widest_steps(table, _squared_distances(table, probes)) for table in drawn]
    )
    excess, error = real.mean() - null.mean(), null.std() * np.sqrt(1 / len(real) + 1 / len(null))
    if excess > SURE * error and excess > 0.22:
        return True
    # Faint clusters count if a row shares its label more with its closest neighbour than with one
    # that is a little farther. That alone proves nothing, since a strong signal does the same.
    far = min(_NEIGHBOURS, len(rows) // 20) + 1
    order = rows[np.argpartition(squares, (0, far))]
    evidence = likeness.weigh((rows[probes], order[:, 0], order[:, far]), [])
    return bool(excess > 2.5 * error and evidence.label_t >= 3)


def _near_copies(likeness: Likeness) -> tuple[int, int] | None:
    """Two rows that are all but equal, if there are too many such for chance.

    Copies of a few rows hardly move the mean gap, so these are counted.
    """
    rows, columns = _sample(likeness)
    if len(columns) < 2:
        return None
    coarse = np.array([column for column in likeness.varied if column not in likeness.fine], int)
    ranks = _ranks(likeness, rows, np.r_[columns, coarse[spread(len(coarse), _COLUMNS)]])
    pairs, y = _close_pairs(ranks, len(columns)), likeness.y[rows]
    pairs = pairs[y[pairs[:, 0]] == y[pairs[:, 1]]]
    if len(pairs) < max(_FEWEST_COPIES, len(rows) / 50):
        return None
    drawn = _simulate_independent(ranks, 5, likeness.rng)
    by_chance = np.mean([len(_close_pairs(table, len(columns))) for table in drawn])
    agreement = (y[_squared_distances(ranks, np.arange(len(y))).argmin(axis=1)] == y).mean()
    if pdtrc(len(pairs) - 1, 1.5 * agreement * by_chance + 0.5) >= 1e-4:
        return None
    return rows[pairs[0, 0]], rows[pairs[0, 1]]


def _close_pairs(points: np.ndarray, fine: int) -> np.ndarray:
    """The pairs of rows that are close, and far closer than their next neighbours; closest first.

    The first `fine` columns are measurements.
    """
    every, most = np.arange(len(points)), min(_NEIGHBOURS // 3, len(points) // 6)
    squares = _squared_distances(points, every)
    nearest = squares.argmin(axis=1)
    steps = _neighbour_steps(points[:, :fine], squares, most)
    apart = steps[:, :3].max(axis=1) > _APART * max(np.quantile(steps, 0.6), 1e-3)
    distances = squares[every, nearest]
    close = np.flatnonzero(apart & (distances < _CLOSE**2 * fine))
    pairs = np.sort(np.c_[close, nearest[close]])[np.argsort(distances[close], kind="stable")]
    return pairs[np.sort(np.unique(pairs, axis=0, return_index=True)[1])]


def _squared_distances(points: np.ndarray, probes: np.ndarray) -> np.ndarray:
    """Squared distances from the rows `probes` to all others."""
    lengths = (points**2).sum(axis=1)
    squares = lengths[probes, None] + lengths - 2 * points[probes] @ points.T
    squares[np.arange(len(probes)), probes] = np.inf
    return squares


def _neighbour_steps(points: np.ndarray, squares: np.ndarray, most: int) -> np.ndarray:
    """For some rows, the steps from each neighbour's distance to the next one's.

    Among evenly scattered points, k times the logarithm of the k-th step has one law for all k.
    """
    nearest = np.sort(np.partition(squares, most)[:, : most + 1])
    # Rounded values tie by chance, so no two rows count as closer than the rounding.
    grain = sum(1 / len(np.unique(column)) ** 2 for column in points.T) / 4
    return np.diff(np.log(nearest.clip(0) + grain)) / 2 * np.arange(1, most + 1)


def _widest_steps(points: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """Each row's widest step between neighbours, relative to a usual step, on a log scale."""
    steps = _neighbour_steps(points, squares, min(_NEIGHBOURS, len(points) // 6))
    return np.log1p(steps.max(axis=1) / max(np.quantile(steps, 0.6), 1e-3))
