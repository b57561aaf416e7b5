"""Full-batch gradient descent with momentum and weight decay."""

import numpy as np

from roughdx.methods.compiled import kernel
from roughdx.methods.networks.gradient import error_and_gradient
from roughdx.methods.networks.tiles import Batch, Nodes


@kernel
def descend(
    weights: np.ndarray,
    batch: Batch,
    nodes: Nodes,
    epochs: int,
    learning_rate: float,
    momentum: float,
    weight_decay: float,
) -> np.ndarray:
    """Train `weights` in place. Return the error before the first epoch and after each."""
    errors = np.zeros(epochs + 1)
    gradient, step = np.zeros(len(weights)), np.zeros(len(weights))
    shrink = 2.0 * weight_decay / batch.rows
    errors[0] = error_and_gradient(weights, batch, nodes, gradient)
    for epoch in range(epochs):
        for i in range(len(weights)):
            step[i] = momentum * step[i] - learning_rate * (gradient[i] + shrink * weights[i])
            weights[i] += step[i]
        errors[epoch + 1] = error_and_gradient(weights, batch, nodes, gradient)
    return errors
