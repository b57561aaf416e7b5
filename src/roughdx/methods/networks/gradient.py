"""Backpropagation: the gradient of the squared error, for any trainer to follow."""

from typing import Any

import numpy as np

from roughdx.methods.compiled import kernel
from roughdx.methods.networks.forward import SPAN, forward, residual
from roughdx.methods.networks.lanes import inlined, load, prefetch, splat, store, total
from roughdx.methods.networks.tiles import Batch, Nodes


@inlined
def _credit(
    gradient: np.ndarray, at: int, sources: np.ndarray, first: int, count: int, delta: Any
) -> None:
    """The reverse of `weigh`: add one node's share to the gradient of its weights."""
    gradient[at] += total(delta)
    for i in range(count):
        gradient[at + 1 + i] += total(delta * load(sources, first + i))


@inlined
def credit_layer(
    gradient: np.ndarray,
    inputs: np.ndarray,
    first: int,
    count: int,
    deltas: np.ndarray,
    nodes: int,
    stagger: int,
) -> None:
    """The reverse of `activate`, given the error's slope at each node's sum."""
    for j in range(nodes):
        gradient[j * (count + 1)] += total(load(deltas, j))
    start = line = 0
    while start < count:
        stop = min(start + SPAN, count)
        for j in range(nodes):
            at, first_input = j * (count + 1) + 1, first + (j & 1) * stagger
            delta = load(deltas, j)
            for i in range(start, stop):
                gradient[np.uintp(at + i)] += total(delta * load(inputs, first_input + i))
                # The next tile arrives from memory while this one is worked on.
                prefetch(inputs, first + inputs.shape[1], line)
                line += 1
        start = stop


@kernel
def error_and_gradient(
    weights: np.ndarray, batch: Batch, nodes: Nodes, gradient: np.ndarray
) -> float:
    """Return the error that `population_errors` measures, and write its gradient."""
    features, hidden, outputs = batch.inputs.shape[1], len(nodes.hidden), len(nodes.outputs)
    top = hidden * (features + 1)
    error = 0.0
    for i in range(len(gradient)):
        gradient[i] = 0.0
    for tile in range(len(batch.inputs)):
        forward(weights, batch.inputs, tile, nodes)
        for k in range(outputs):
            miss, output = residual(batch, tile, nodes, k), load(nodes.outputs, k)
            error += total(miss * miss)
            delta = (2.0 / batch.rows) * miss * output * (1.0 - output)
            _credit(gradient, top + k * (hidden + 1), nodes.hidden, 0, hidden, delta)
            # The output is spent, so its place carries the delta down to the hidden layer.
            store(nodes.outputs, k, delta)
        for j in range(hidden):
            blame = splat(weights, top + 1 + j) * load(nodes.outputs, 0)
            for k in range(1, outputs):
                link = splat(weights, top + k * (hidden + 1) + 1 + j)
                blame = blame + link * load(nodes.outputs, k)
            activation = load(nodes.hidden, j)
            store(nodes.hidden, j, blame * (1.0 - activation * activation))
        credit_layer(gradient, batch.inputs, tile * features, features, nodes.hidden, hidden, 0)
    return error / batch.rows
