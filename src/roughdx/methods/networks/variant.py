"""What the rough-set networks share: the papers' training, for any wiring."""

from collections.abc import Callable

import numpy as np

from roughdx.methods.networks.backprop import BPClassifier


class BPVariant(BPClassifier):
    """A base for networks that bring their own gradient, and may train in several phases."""

    def _begin(self, count: int) -> np.ndarray:
        """Clear the account of training, and draw `count` weights as `BPClassifier` does."""
        self.loss_curve_, self.work_ = np.empty(0), 0
        return 2 * self._generator().random(count) - 1

    def _descend(
        self,
        measure: Callable[[np.ndarray, np.ndarray], float],
        weights: np.ndarray,
        rows: int,
        epochs: int,
        floor: np.ndarray | float = -np.inf,
    ) -> None:
        """Train `weights` in place, never below `floor`, and make them the network's.

        `measure(weights, gradient)` returns the error and writes its gradient. The loop is not
        compiled, because numba cannot cache a kernel that is handed another.
        """
        gradient, step = np.zeros(len(weights)), np.zeros(len(weights))
        _, rate, momentum, decay = self._descent
        shrink = 2.0 * decay / rows
        errors = [measure(weights, gradient)]
        with np.errstate(over="ignore", invalid="ignore"):
            for _ in range(epochs):
                step = momentum * step - rate * (gradient + shrink * weights)
                np.maximum(weights + step, floor, out=weights)
                errors.append(measure(weights, gradient))
        self._require_finite(weights)
        self.weights_, self.n_weights_ = weights, len(weights)
        # One point an epoch: a later phase starts from the pruned network's error.
        self.loss_curve_ = np.r_[self.loss_curve_[:-1], errors]
        self.work_ += (3 * int(epochs) + 1) * len(weights) * rows
