"""Sequential training: a step after each row, in a new order every epoch."""

import numpy as np

from roughdx.methods.compiled import kernel
from roughdx.methods.networks.forward import population_errors, tanh
from roughdx.methods.networks.lanes import inlined
from roughdx.methods.networks.tiles import Nodes, make_batch


def descend_by_row(
    weights: np.ndarray,
    inputs: np.ndarray,
    targets: np.ndarray,
    nodes: Nodes,
    epochs: int,
    learning_rate: float,
    momentum: float,
    weight_decay: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Train `weights` in place. Return the error before the first epoch and after each.

    A step follows one row's share of the objective. The shares add up to the whole, so an epoch
    goes about as far as a full-batch one and the same learning rate suits both.
    """
    batch = make_batch(inputs, targets)
    inputs, targets = np.ascontiguousarray(inputs, float), np.ascontiguousarray(targets, float)
    rate, shrink = learning_rate / batch.rows, 2.0 * weight_decay / batch.rows
    step = np.zeros(len(weights))
    errors = [population_errors(weights[None], batch, nodes)]
    for _ in range(epochs):
        order = rng.permutation(batch.rows)
        _sweep(weights, step, inputs, targets, order, len(nodes.hidden), rate, momentum, shrink)
        errors.append(population_errors(weights[None], batch, nodes))
    return np.concatenate(errors)


@inlined
def _weigh(weights: np.ndarray, at: int, sources: np.ndarray) -> float:
    net = weights[at]
    for i in range(len(sources)):
        net += weights[at + 1 + i] * sources[i]
    return net


@inlined
def _credit(gradient: np.ndarray, at: int, sources: np.ndarray, delta: float) -> None:
    gradient[at] = delta
    for i in range(len(sources)):
        gradient[at + 1 + i] = delta * sources[i]


@kernel
def _sweep(
    weights: np.ndarray,
    step: np.ndarray,
    inputs: np.ndarray,
    targets: np.ndarray,
    order: np.ndarray,
    hidden: int,
    rate: float,
    momentum: float,
    shrink: float,
) -> None:
    """One epoch. Each row needs the weights that the last one left, so lanes are of no use."""
    features = inputs.shape[1]
    top = hidden * (features + 1)
    gradient, activations, blame = np.zeros(len(weights)), np.zeros(hidden), np.zeros(hidden)
    for row in order:
        case = inputs[row]
        for j in range(hidden):
            activations[j] = _weigh(weights, j * (features + 1), case)
        # In a loop of its own, tanh is vectorised.
        for j in range(hidden):
            activations[j], blame[j] = tanh(activations[j]), 0.0
        for k in range(targets.shape[1]):
            at = top + k * (hidden + 1)
            output = 0.5 + 0.5 * tanh(0.5 * _weigh(weights, at, activations))
            delta = 2.0 * (output - targets[row, k]) * output * (1.0 - output)
            _credit(gradient, at, activations, delta)
            for j in range(hidden):
                blame[j] += weights[at + 1 + j] * delta
        for j in range(hidden):
            slope = 1.0 - activations[j] * activations[j]
            _credit(gradient, j * (features + 1), case, blame[j] * slope)
        for i in range(len(weights)):
            step[i] = momentum * step[i] - rate * (gradient[i] + shrink * weights[i])
            weights[i] += step[i]
