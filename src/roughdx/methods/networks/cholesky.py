"""A Cholesky solver that sums in a fixed order. LAPACK's last bit varies with the CPU."""

import math

import numpy as np

from roughdx.methods.compiled import kernel
from roughdx.methods.networks.lanes import inlined


@inlined
def _subtract(target: np.ndarray, times: float, source: np.ndarray, first: int) -> None:
    # numba checks a signed index for being negative, which stops the loop from vectorising.
    for i in range(np.uintp(first), np.uintp(len(target))):
        target[i] -= times * source[i]


@kernel
def solve(matrix: np.ndarray, ridge: float, vector: np.ndarray) -> bool:
    """Replace `vector` with the x for which `(matrix + ridge * I) @ x` equals it.

    Only the upper triangle of the symmetric `matrix` is read. Return False, with `vector` spoilt,
    if the sum is not positive definite to working precision.
    """
    size = len(vector)
    factor = np.empty((size, size))
    for i in range(size):
        row = factor[i]
        for j in range(i, size):
            row[j] = matrix[i, j]
        row[i] += ridge
        for k in range(i):
            _subtract(row, factor[k, i], factor[k], i)
        if not row[i] > 0:
            return False
        # Unlike exp or tanh, a square root is correctly rounded everywhere.
        pivot = math.sqrt(row[i])
        for j in range(i, size):
            row[j] /= pivot
        vector[i] /= row[i]
        _subtract(vector, vector[i], row, i + 1)
    for i in range(size - 1, -1, -1):
        for j in range(i + 1, size):
            vector[i] -= factor[i, j] * vector[j]
        vector[i] /= factor[i, i]
    return True


def solve_cost(size: int) -> int:
    """The multiplications and divisions in `solve`."""
    return size * (size + 1) * (size + 2) // 6 + size * (size + 1)
