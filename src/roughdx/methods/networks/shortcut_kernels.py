"""Kernels for a network in which the inputs listed in `core` also link straight to the outputs.

Weights are laid out as in `roughdx.methods.networks.forward`, followed by each output's direct
links.
"""

import numpy as np

from roughdx.methods.compiled import kernel
from roughdx.methods.networks.forward import activate, weigh
from roughdx.methods.networks.gradient import _credit, credit_layer
from roughdx.methods.networks.lanes import inlined, load, splat, store, total
from roughdx.methods.networks.output_node import blame, logistic, output_to_delta
from roughdx.methods.networks.tiles import Batch, Nodes


@inlined
def _forward(
    weights: np.ndarray, inputs: np.ndarray, tile: int, core: np.ndarray, nodes: Nodes
) -> None:
    features, hidden, outputs = inputs.shape[1], len(nodes.hidden), len(nodes.outputs)
    direct = len(weights) - outputs * len(core)
    activate(weights, inputs, tile * features, features, nodes.hidden, hidden, 0)
    for k in range(outputs):
        net = weigh(weights, hidden * (features + 1) + k * (hidden + 1), nodes.hidden, 0, hidden)
        for i in range(len(core)):
            link = splat(weights, direct + k * len(core) + i)
            net = net + link * load(inputs, tile * features + core[i])
        store(nodes.outputs, k, logistic(net))


@kernel
def fill_outputs(
    weights: np.ndarray, inputs: np.ndarray, core: np.ndarray, nodes: Nodes, out: np.ndarray
) -> None:
    """Write every tile's outputs to the tiled array `out`."""
    outputs = len(nodes.outputs)
    for tile in range(len(inputs)):
        _forward(weights, inputs, tile, core, nodes)
        for k in range(outputs):
            store(out, tile * outputs + k, load(nodes.outputs, k))


@kernel
def error_and_gradient(
    batch: Batch, core: np.ndarray, nodes: Nodes, weights: np.ndarray, gradient: np.ndarray
) -> float:
    """Return the squared error per row, and write its gradient."""
    features, hidden, outputs = batch.inputs.shape[1], len(nodes.hidden), len(nodes.outputs)
    top, direct = hidden * (features + 1), len(weights) - outputs * len(core)
    error = 0.0
    for i in range(len(gradient)):
        gradient[i] = 0.0
    for tile in range(len(batch.inputs)):
        _forward(weights, batch.inputs, tile, core, nodes)
        for k in range(outputs):
            error += output_to_delta(batch, tile, nodes, k)
            delta = load(nodes.outputs, k)
            _credit(gradient, top + k * (hidden + 1), nodes.hidden, 0, hidden, delta)
            for i in range(len(core)):
                source = load(batch.inputs, tile * features + core[i])
                gradient[direct + k * len(core) + i] += total(delta * source)
        for j in range(hidden):
            activation = load(nodes.hidden, j)
            delta = blame(weights, top + 1 + j, hidden + 1, nodes) * (1.0 - activation * activation)
            store(nodes.hidden, j, delta)
        credit_layer(gradient, batch.inputs, tile * features, features, nodes.hidden, hidden, 0)
    return error / batch.rows
