"""Weighted sums, in an order of summation that no CPU or library changes."""

import numpy as np

from roughdx.methods.compiled import kernel

# This many columns of `right` stay in cache while every row of `left` reads them.
_STRIP = 1024
# So do this many of its rows. A multiple of four keeps the order of the sums.
_DEPTH = 32


def product(left: np.ndarray, right: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """`left @ right` in double precision, without BLAS. `out` must be C-contiguous."""
    out = np.empty((len(left), right.shape[1])) if out is None else out
    _multiply(_plain(left), _plain(right), out)
    return out


def _plain(matrix: np.ndarray) -> np.ndarray:
    """Return writable doubles in C order, the one type that is compiled. `np.require` is slower."""
    doubles = np.ascontiguousarray(matrix, dtype=float)
    return doubles if doubles.flags.writeable else doubles.copy()


@kernel
def _multiply(left: np.ndarray, right: np.ndarray, out: np.ndarray) -> None:
    inner = len(right)
    for start in range(0, right.shape[1], _STRIP):
        # Unsigned indices need no test for a negative one, so the loops vectorise.
        strip = range(np.uintp(start), np.uintp(min(start + _STRIP, right.shape[1])))
        for top in range(0, max(inner, 1), _DEPTH):
            bottom = min(top + _DEPTH, inner)
            whole = bottom - bottom % 4
            for i in range(len(left)):
                if top == 0:
                    for j in strip:
                        out[i, j] = 0.0
                # Four terms at a time save three loads and stores of the sum.
                for k in range(top, whole, 4):
                    a, b, c, d = left[i, k], left[i, k + 1], left[i, k + 2], left[i, k + 3]
                    for j in strip:
                        first = a * right[k, j] + b * right[k + 1, j]
                        out[i, j] += first + (c * right[k + 2, j] + d * right[k + 3, j])
                for k in range(whole, bottom):
                    a = left[i, k]
                    for j in strip:
                        out[i, j] += a * right[k, j]
