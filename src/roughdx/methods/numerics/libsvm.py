"""Solve one support vector machine with the libsvm that scikit-learn ships."""

from dataclasses import dataclass

import numpy as np

from roughdx.internals import libsvm


@dataclass(frozen=True)
class Machine:
    """A solved machine, whose attributes have the names and values of a fitted `SVC`'s."""

    kernel: str
    gamma: float
    classes_: np.ndarray
    support_: np.ndarray
    n_support_: np.ndarray
    dual_coef_: np.ndarray
    intercept_: np.ndarray


def solve(inputs: np.ndarray, codes: np.ndarray, kernel: str, c: float, gamma: float) -> Machine:
    """Fit as `SVC(C=c, kernel=kernel, gamma=gamma)` does, to inputs that are known to be finite."""
    classes, labels = np.unique(codes, return_inverse=True)
    if len(classes) < 2:
        raise ValueError("Training needs two classes or more, but y has one class")
    libsvm.set_verbosity_wrap(0)
    support, _, counts, weights, intercepts, *_ = libsvm.fit(
        np.ascontiguousarray(inputs),
        labels.astype(float),
        kernel=kernel,
        C=c,
        gamma=gamma,
        cache_size=200,
    )
    sign = -1 if len(classes) == 2 else 1  # With two classes, a positive margin is the second's.
    return Machine(kernel, gamma, classes, support, counts, sign * weights, sign * intercepts)
