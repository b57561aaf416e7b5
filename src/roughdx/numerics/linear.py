"""Weighted sums, in an order of summation that no CPU or library changes."""

import numpy as np

from roughdx.compiled import kernel


def product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """`left @ right` in double precision, without BLAS."""
    out = np.zeros((len(left), right.shape[1]))
    _add_product(np.require(left, float, ["C", "W"]), np.require(right, float, ["C", "W"]), out)
    return out


@kernel
def _add_product(left: np.ndarray, right: np.ndarray, out: np.ndarray) -> None:
    inner = len(right)
    whole = inner - inner % 4
    for i in range(len(left)):
        # Four terms at a time save three loads and stores of the sum.
        for k in range(0, whole, 4):
            a, b, c, d = left[i, k], left[i, k + 1], left[i, k + 2], left[i, k + 3]
            for j in range(right.shape[1]):
                first = a * right[k, j] + b * right[k + 1, j]
                out[i, j] += first + (c * right[k + 2, j] + d * right[k + 3, j])
        for k in range(whole, inner):
            a = left[i, k]
            for j in range(right.shape[1]):
                out[i, j] += a * right[k, j]
