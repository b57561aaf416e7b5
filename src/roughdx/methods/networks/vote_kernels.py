"""Kernels for logistic outputs that each weigh their own run of the inputs.

Output `k` reads inputs `edges[k]` to `edges[k + 1]`. Weights are one flat vector: each output's
threshold, and then the weights of its inputs.
"""

from typing import Any

import numpy as np

from roughdx.methods.compiled import kernel
from roughdx.methods.networks.forward import weigh
from roughdx.methods.networks.gradient import _credit
from roughdx.methods.networks.lanes import inlined, load, store
from roughdx.methods.networks.output_node import logistic, output_to_delta
from roughdx.methods.networks.tiles import Batch, Nodes


@inlined
def _output(weights: np.ndarray, inputs: np.ndarray, tile: int, edges: np.ndarray, k: int) -> Any:
    first = tile * inputs.shape[1] + edges[k]
    return logistic(weigh(weights, edges[k] + k, inputs, first, edges[k + 1] - edges[k]))


@kernel
def fill_outputs(
    weights: np.ndarray, inputs: np.ndarray, edges: np.ndarray, out: np.ndarray
) -> None:
    """Write every tile's outputs to the tiled array `out`."""
    outputs = len(edges) - 1
    for tile in range(len(inputs)):
        for k in range(outputs):
            store(out, tile * outputs + k, _output(weights, inputs, tile, edges, k))


@kernel
def error_and_gradient(
    batch: Batch, edges: np.ndarray, nodes: Nodes, weights: np.ndarray, gradient: np.ndarray
) -> float:
    """Return the squared error per row, and write its gradient."""
    error = 0.0
    for i in range(len(gradient)):
        gradient[i] = 0.0
    for tile in range(len(batch.inputs)):
        for k in range(len(nodes.outputs)):
            store(nodes.outputs, k, _output(weights, batch.inputs, tile, edges, k))
            error += output_to_delta(batch, tile, nodes, k)
            first, count = tile * batch.inputs.shape[1] + edges[k], edges[k + 1] - edges[k]
            _credit(gradient, edges[k] + k, batch.inputs, first, count, load(nodes.outputs, k))
    return error / batch.rows
