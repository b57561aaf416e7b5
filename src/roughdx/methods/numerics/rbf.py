"""The RBF kernel and an SVM's decision values, faster than libsvm computes them."""

import numpy as np

from roughdx.methods.compiled import kernel
from roughdx.methods.numerics.exponential import decay
from roughdx.methods.numerics.libsvm import Machine
from roughdx.methods.numerics.linear import product
from roughdx.methods.numerics.pairs import pair_weights

_BATCH = 256


def rbf(left: np.ndarray, right: np.ndarray, gamma: float) -> np.ndarray:
    """exp(-gamma * squared distance) from each row of `left` to each row of `right`."""
    out = np.zeros((len(left), len(right)))
    _fill(
        np.require(left, float, ["C", "W"]),
        np.require(right.T, float, ["C", "W"]),
        float(gamma),
        out,
    )
    return out


def submatrix(matrix: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """`matrix[np.ix_(rows, rows)]` for distinct, rising `rows`. It may be `matrix` itself."""
    if len(rows) == len(matrix):
        return matrix
    out = np.empty((len(rows), len(rows)))
    _gather(matrix, rows.astype(np.uintp), out)
    return out


def decision_values(machine: Machine, support: np.ndarray, X: np.ndarray) -> np.ndarray:
    """`SVC.decision_function(X).T`, given the training rows that are the support vectors."""
    classes = len(machine.classes_)
    pairs, weights = pair_weights(machine)
    batches = (X[start : start + _BATCH] for start in range(0, len(X), _BATCH))
    margins = np.hstack([product(weights, rbf(support, rows, machine.gamma)) for rows in batches])
    margins += machine.intercept_[:, None]
    if classes == 2:
        return margins
    # Each pair of classes votes. The margins, squeezed to under a third of a vote, break ties.
    votes, sums = np.zeros((2, classes, len(X)))
    for margin, (first, second) in zip(margins, pairs, strict=True):
        votes[first] += margin >= 0
        votes[second] += margin < 0
        sums[first] += margin
        sums[second] -= margin
    return votes + sums / (3 * (np.abs(sums) + 1))


@kernel
def _fill(rows: np.ndarray, columns: np.ndarray, gamma: float, out: np.ndarray) -> None:
    for i in range(len(rows)):
        for k in range(len(columns)):
            value = rows[i, k]
            for j in range(columns.shape[1]):
                gap = value - columns[k, j]
                out[i, j] += gap * gap
        for j in range(columns.shape[1]):
            out[i, j] = decay(gamma * out[i, j])


@kernel
def _gather(matrix: np.ndarray, rows: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(rows)):
        row = rows[i]
        for j in range(len(rows)):
            out[i, j] = matrix[row, rows[j]]
