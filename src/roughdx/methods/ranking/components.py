"""Principal components of standardised inputs, and four measures to rank them by."""

from itertools import combinations

import numpy as np

from roughdx.methods.compiled import kernel
from roughdx.methods.numerics.linear import product
from roughdx.methods.numerics.scale import learn_scale
from roughdx.methods.ranking.auc import aucs

RANKINGS = ("variance", "r2", "auc", "fisher")

# A share of variance below this is rounding error.
_NEGLIGIBLE = 1e-12


def principal_axes(inputs: np.ndarray) -> np.ndarray:
    """The unit axes of centred `inputs` as rows, by falling variance.

    Axes of no variance are dropped, and the largest loading of each is positive.
    """
    # Rotating the rows of either matrix until they are orthogonal leaves them along the axes.
    wide = len(inputs) < inputs.shape[1]
    rows = np.array(inputs, dtype=float, order="C") if wide else product(inputs.T, inputs)
    _orthogonalise(rows, 1e-30 * (rows * rows).sum())
    lengths = np.sqrt((rows * rows).sum(axis=1))
    variances = lengths * lengths if wide else lengths
    order = np.argsort(-variances, kind="stable")
    kept = order[variances[order] > _NEGLIGIBLE * variances.sum()]
    axes = rows[kept] / lengths[kept, None]
    return axes * np.sign(np.take_along_axis(axes, np.abs(axes).argmax(axis=1)[:, None], axis=1))


def merits(scores: np.ndarray, y: np.ndarray, ranking: str) -> np.ndarray:
    """The merit of each column of `scores`. Higher is better.

    variance : the column's share of the total variance.
    r2 : the share of the column's variance that lies between the classes.
    auc : max(AUC, 1 - AUC), averaged over the pairs of classes.
    fisher : (mean1 - mean0)^2 / (variance1 + variance0), averaged over the pairs of classes.

    >>> merits(np.array([[0, 7], [2, 7], [1, 7], [3, 7]]), np.array([0, 0, 1, 1]), "auc").tolist()
    [0.75, 0.5]
    """
    if ranking not in RANKINGS:
        raise ValueError(f"ranking must be one of {', '.join(RANKINGS)}, not {ranking!r}")
    mean, scale = learn_scale(scores)
    if ranking == "variance":
        variances = np.where(np.isinf(scale), 0, scale * scale)
        return variances / (variances.sum() or 1)
    labels, codes = np.unique(y, return_inverse=True)
    if len(labels) < 2:
        raise ValueError(f"Ranking by {ranking} needs two classes or more, but y has one class")
    # AUC takes the scores as they are, because standardising could round two of them to a tie.
    values = scores if ranking == "auc" else (scores - mean) / scale
    groups = [values[codes == code] for code in range(len(labels))]
    if ranking == "r2":
        return np.sum([len(group) / len(y) * group.mean(axis=0) ** 2 for group in groups], axis=0)
    separation = _auc if ranking == "auc" else _fisher
    return np.mean([separation(*pair) for pair in combinations(groups, 2)], axis=0)


def _auc(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    areas = aucs(first.T, second.T)
    return np.maximum(areas, 1 - areas)


def _fisher(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    # A class of one case has no spread. The floor keeps a perfect separation finite.
    spread = sum(group.var(axis=0, ddof=min(1, len(group) - 1)) for group in (first, second))
    return (first.mean(axis=0) - second.mean(axis=0)) ** 2 / np.maximum(spread, _NEGLIGIBLE)


@kernel
def _orthogonalise(rows: np.ndarray, null: float) -> None:
    """One-sided Jacobi rotations, passing over rows whose squared length is `null` or less.

    LAPACK's last bits differ between CPUs, and a GA on the components would magnify them.
    """
    for _ in range(60):
        settled = True
        for i in range(len(rows)):
            for j in range(i + 1, len(rows)):
                first = second = shared = 0.0
                for k in range(rows.shape[1]):
                    first += rows[i, k] * rows[i, k]
                    second += rows[j, k] * rows[j, k]
                    shared += rows[i, k] * rows[j, k]
                if first <= null or second <= null or shared * shared <= 1e-28 * first * second:
                    continue
                settled = False
                ratio = (second - first) / (2 * shared)
                tangent = (1.0 if ratio >= 0 else -1.0) / (abs(ratio) + np.sqrt(1 + ratio * ratio))
                cosine = 1 / np.sqrt(1 + tangent * tangent)
                sine = cosine * tangent
                for k in range(rows.shape[1]):
                    upper, lower = rows[i, k], rows[j, k]
                    rows[i, k] = cosine * upper - sine * lower
                    rows[j, k] = sine * upper + cosine * lower
        if settled:
            break
