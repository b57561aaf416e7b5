"""The likelihood of a logistic regression with any number of classes."""

from itertools import combinations_with_replacement

import numpy as np
from scipy.linalg import helmert


class Multinomial:
    """The weighted log loss of class `codes`, given a `design` whose first column is ones.

    Each column has a coefficient for each of the `contrasts`, which are one fewer than the classes
    and treat them all alike. With two classes, that is the usual log odds ratio. The coefficients
    are in one vector, contrast after contrast.
    """

    def __init__(self, design: np.ndarray, codes: np.ndarray, weights: np.ndarray):
        self.design, self.codes, self.weights = design, codes, weights
        self.contrasts = -helmert(codes.max() + 1) / np.sqrt(2)

    def start(self) -> np.ndarray:
        """The coefficients that give every row the classes' shares."""
        coefficients = np.zeros((len(self.contrasts), self.design.shape[1]))
        coefficients[:, 0] = (
            2 * self.contrasts @ np.log(np.bincount(self.codes, self.weights) + 1e-9)
        )
        return coefficients.ravel()

    def loss(self, coefficients: np.ndarray) -> float:
        logs = self._log_probabilities(coefficients)
        return -float(self.weights @ logs[self.codes, np.arange(len(self.codes))])

    def derivatives(self, coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        probabilities = np.exp(self._log_probabilities(coefficients))
        means, outputs = self.contrasts @ probabilities, len(self.contrasts)
        curvature = np.empty((outputs, self.design.shape[1]) * 2)
        for first, second in combinations_with_replacement(range(outputs), 2):
            products = self.contrasts[first] * self.contrasts[second]
            spread = self.weights * (products @ probabilities - means[first] * means[second])
            if first == second:  # BLAS halves the work for a matrix times its own transpose.
                rooted = self.design * np.sqrt(np.maximum(spread, 0))[:, None]
                block = rooted.T @ rooted
            else:
                block = (self.design.T * spread) @ self.design
            curvature[first, :, second] = curvature[second, :, first] = block
        gradient = self._misses(probabilities) @ self.design
        return gradient.ravel(), curvature.reshape(gradient.size, -1)

    def row_gradients(self, coefficients: np.ndarray) -> np.ndarray:
        """Each row's part of the gradient."""
        misses = self._misses(np.exp(self._log_probabilities(coefficients)))
        return np.hstack([self.design * miss[:, None] for miss in misses])

    def _misses(self, probabilities: np.ndarray) -> np.ndarray:
        return self.weights * (self.contrasts @ probabilities - self.contrasts[:, self.codes])

    def _log_probabilities(self, coefficients: np.ndarray) -> np.ndarray:
        """A line for each class."""
        odds = self.contrasts.T @ (coefficients.reshape(len(self.contrasts), -1) @ self.design.T)
        odds -= odds.max(axis=0)
        return odds - np.log(np.exp(odds).sum(axis=0))
