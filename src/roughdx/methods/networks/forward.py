"""The forward pass of a network with one tanh hidden layer and logistic outputs.

Weights are one flat vector: each hidden node's threshold and then its input weights, followed by
each output's threshold and then its hidden weights. A threshold is added to the weighted sum.
"""

from typing import Any

import numpy as np

from roughdx.methods.compiled import kernel
from roughdx.methods.networks.lanes import clamp, inlined, load, splat, store, total
from roughdx.methods.networks.tiles import Batch, Nodes

# This many of a tile's inputs stay in the first-level cache while every node reads them.
SPAN = 50


def count_weights(features: int, hidden: int, outputs: int) -> int:
    return hidden * (features + 1) + outputs * (hidden + 1)


@inlined
def tanh(lanes: Any) -> Any:
    """A minimax rational fit, within 5e-6 of tanh, rising, and strictly inside (-1, 1).

    A library's tanh is slower, and its last bit differs between CPUs.
    """
    x = clamp(lanes, 6.5)
    s = x * x
    above = (11.635012349 * s + 744.45313061) * s + 6533.4885138
    below = ((s + 143.48262130) * s + 3072.7404659) * s + 6723.9501486
    return x * (0.028323392746 + above / below)


@inlined
def weigh(weights: np.ndarray, at: int, sources: np.ndarray, first: int, count: int) -> Any:
    """The weighted sum of `count` sources from `first` on, for the node whose weights are `at`."""
    net = splat(weights, at)
    for i in range(count):
        net = net + splat(weights, at + 1 + i) * load(sources, first + i)
    return net


@inlined
def activate(
    weights: np.ndarray,
    inputs: np.ndarray,
    first: int,
    count: int,
    out: np.ndarray,
    nodes: int,
    stagger: int,
) -> None:
    """Write the activations of the first `nodes` nodes, which read `count` inputs from `first` on.

    Odd nodes begin `stagger` inputs later. The sums are those of `weigh`, a `SPAN` at a time.
    """
    start = 0
    while start < count:
        stop = min(start + SPAN, count)
        for j in range(nodes):
            at, first_input = j * (count + 1), first + (j & 1) * stagger
            net = load(out, j) if start else splat(weights, at)
            for i in range(start, stop):
                net = net + splat(weights, at + 1 + i) * load(inputs, first_input + i)
            store(out, j, net)
        start = stop
    # In a loop of its own, one node's division overlaps the next node's polynomials.
    for j in range(nodes):
        store(out, j, tanh(load(out, j)))


@inlined
def forward(weights: np.ndarray, inputs: np.ndarray, tile: int, nodes: Nodes) -> None:
    """Fill `nodes` with the activations for one tile."""
    features, hidden = inputs.shape[1], len(nodes.hidden)
    activate(weights, inputs, tile * features, features, nodes.hidden, hidden, 0)
    for k in range(len(nodes.outputs)):
        net = weigh(weights, hidden * (features + 1) + k * (hidden + 1), nodes.hidden, 0, hidden)
        store(nodes.outputs, k, 0.5 + 0.5 * tanh(0.5 * net))


@inlined
def residual(batch: Batch, tile: int, nodes: Nodes, k: int) -> Any:
    """Output `k` less its target, and zero for padding."""
    target = load(batch.targets, tile * len(nodes.outputs) + k)
    return (load(nodes.outputs, k) - target) * load(batch.mask, tile)


@kernel
def population_errors(population: np.ndarray, batch: Batch, nodes: Nodes) -> np.ndarray:
    """For each row of weights, the squared error summed over outputs and averaged over rows."""
    errors = np.zeros(len(population))
    # Tiles go outermost, so that a large table is read from memory once.
    for tile in range(len(batch.inputs)):
        for member in range(len(population)):
            forward(population[member], batch.inputs, tile, nodes)
            for k in range(len(nodes.outputs)):
                miss = residual(batch, tile, nodes, k)
                errors[member] += total(miss * miss)
    for member in range(len(population)):
        errors[member] /= batch.rows
    return errors


@kernel
def fill_outputs(weights: np.ndarray, inputs: np.ndarray, nodes: Nodes, out: np.ndarray) -> None:
    """Write every tile's outputs to the tiled array `out`."""
    outputs = len(nodes.outputs)
    for tile in range(len(inputs)):
        forward(weights, inputs, tile, nodes)
        for k in range(outputs):
            store(out, tile * outputs + k, load(nodes.outputs, k))


def probabilities(outputs: np.ndarray) -> np.ndarray:
    """Each class's share, from one logistic output for two classes or one each for more."""
    if outputs.shape[1] == 1:
        return np.hstack([1 - outputs, outputs])
    # Unlike `sum`, `cumsum` adds in the same order however many rows there are.
    return outputs / outputs.cumsum(axis=1)[:, -1:]


def class_codes(targets: np.ndarray) -> np.ndarray:
    """Each row's class index, from targets with one column for two classes or one per class."""
    return targets[:, 0].astype(int) if targets.shape[1] == 1 else targets.argmax(axis=1)
