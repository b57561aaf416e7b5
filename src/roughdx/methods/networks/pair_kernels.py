"""Kernels for a hidden layer of rough neurons, each a pair of halves, under ordinary outputs.

Weights are laid out as in `roughdx.methods.networks.forward`, with each half as a hidden node:
neuron `j`'s upper half is node `2j` and its lower half `2j + 1`. `wiring` is (the first input of an
upper half, the first input of a lower half, the number of inputs that a half reads).
"""

import numpy as np

from roughdx.methods.compiled import kernel
from roughdx.methods.networks.forward import activate, weigh
from roughdx.methods.networks.gradient import _credit, credit_layer
from roughdx.methods.networks.lanes import if_negative, inlined, load, store
from roughdx.methods.networks.output_node import blame, logistic, output_to_delta
from roughdx.methods.networks.tiles import Batch, Nodes

Links = tuple[int, int, int]


@inlined
def _forward(
    weights: np.ndarray, inputs: np.ndarray, tile: int, wiring: Links, nodes: Nodes
) -> None:
    """Fill `nodes.hidden` with the halves' activations, and after them the neurons' outputs."""
    halves, reads = len(nodes.hidden) // 2, wiring[2]
    first = tile * inputs.shape[1] + wiring[0]
    activate(weights, inputs, first, reads, nodes.hidden, halves, wiring[1] - wiring[0])
    for half in range(0, halves, 2):
        upper, lower = load(nodes.hidden, half), load(nodes.hidden, half + 1)
        store(nodes.hidden, halves + half, if_negative(upper - lower, lower, upper))
        store(nodes.hidden, halves + half + 1, if_negative(upper - lower, upper, lower))
    for k in range(len(nodes.outputs)):
        at = halves * (reads + 1) + k * (halves + 1)
        store(nodes.outputs, k, logistic(weigh(weights, at, nodes.hidden, halves, halves)))


@kernel
def fill_outputs(
    weights: np.ndarray, inputs: np.ndarray, wiring: Links, nodes: Nodes, out: np.ndarray
) -> None:
    """Write every tile's outputs to the tiled array `out`. `nodes` has four places a neuron."""
    outputs = len(nodes.outputs)
    for tile in range(len(inputs)):
        _forward(weights, inputs, tile, wiring, nodes)
        for k in range(outputs):
            store(out, tile * outputs + k, load(nodes.outputs, k))


@kernel
def error_and_gradient(
    batch: Batch, wiring: Links, nodes: Nodes, weights: np.ndarray, gradient: np.ndarray
) -> float:
    """Return the squared error per row, and write its gradient."""
    halves, reads = len(nodes.hidden) // 2, wiring[2]
    top = halves * (reads + 1)
    error = 0.0
    for i in range(len(gradient)):
        gradient[i] = 0.0
    for tile in range(len(batch.inputs)):
        _forward(weights, batch.inputs, tile, wiring, nodes)
        for k in range(len(nodes.outputs)):
            error += output_to_delta(batch, tile, nodes, k)
            delta = load(nodes.outputs, k)
            _credit(gradient, top + k * (halves + 1), nodes.hidden, halves, halves, delta)
        for half in range(0, halves, 2):
            upper, lower = load(nodes.hidden, half), load(nodes.hidden, half + 1)
            larger = blame(weights, top + 1 + half, halves + 1, nodes)
            smaller = blame(weights, top + 2 + half, halves + 1, nodes)
            # Where the halves crossed, each answers for the other's output.
            slope = if_negative(upper - lower, smaller, larger)
            store(nodes.hidden, half, slope * (1.0 - upper * upper))
            slope = if_negative(upper - lower, larger, smaller)
            store(nodes.hidden, half + 1, slope * (1.0 - lower * lower))
        first, stagger = tile * batch.inputs.shape[1] + wiring[0], wiring[1] - wiring[0]
        credit_layer(gradient, batch.inputs, first, reads, nodes.hidden, halves, stagger)
    return error / batch.rows
