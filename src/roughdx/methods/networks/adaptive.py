"""Full-batch descent with momentum, at a learning rate that follows its success."""

import numpy as np

from roughdx.methods.compiled import kernel
from roughdx.methods.networks.gradient import error_and_gradient
from roughdx.methods.networks.objective import objective
from roughdx.methods.networks.tiles import Batch, Nodes

_FASTER, _SLOWER = 1.05, 0.7


@kernel
def descend_adaptively(
    weights: np.ndarray,
    batch: Batch,
    nodes: Nodes,
    epochs: int,
    learning_rate: float,
    momentum: float,
    weight_decay: float,
) -> np.ndarray:
    """Train `weights` in place. Return the error before the first epoch and after each.

    A step that lowers the objective is kept and raises the rate. Any other is dropped along with
    the momentum, and cuts the rate.
    """
    size = len(weights)
    errors = np.zeros(epochs + 1)
    gradient, step = np.zeros(size), np.zeros(size)
    trial, trial_gradient = np.zeros(size), np.zeros(size)
    shrink = 2.0 * weight_decay / batch.rows
    errors[0] = error_and_gradient(weights, batch, nodes, gradient)
    lowest = objective(errors[0], weights, weight_decay, batch.rows)
    for epoch in range(epochs):
        for i in range(size):
            step[i] = momentum * step[i] - learning_rate * (gradient[i] + shrink * weights[i])
            trial[i] = weights[i] + step[i]
        error = error_and_gradient(trial, batch, nodes, trial_gradient)
        reached = objective(error, trial, weight_decay, batch.rows)
        if reached < lowest:
            for i in range(size):
                weights[i], gradient[i] = trial[i], trial_gradient[i]
            lowest, errors[epoch + 1] = reached, error
            learning_rate *= _FASTER
        else:
            for i in range(size):
                step[i] = 0.0
            errors[epoch + 1] = errors[epoch]
            learning_rate *= _SLOWER
    return errors
