"""J'J and J'r, where r holds the residuals and J their derivatives by the weights.

J is made for one tile and one output at a time. An output depends on the hidden layer's weights
and on its own, so only those columns are kept.
"""

from typing import Any

import numpy as np

from roughdx.methods.compiled import kernel
from roughdx.methods.networks.forward import count_weights, forward, residual
from roughdx.methods.networks.lanes import LANES, inlined, load, splat, store, total
from roughdx.methods.networks.tiles import Batch, Nodes, tile


def normal_equations(
    weights: np.ndarray, batch: Batch, nodes: Nodes
) -> tuple[np.ndarray, np.ndarray]:
    """Return the upper triangle of J'J, and J'r."""
    jtj, jtr = np.zeros((len(weights), len(weights))), np.zeros(len(weights))
    columns = tile(np.zeros((LANES, _width(batch, nodes))))[0]
    _accumulate(weights, batch, nodes, columns, jtj, jtr)
    return jtj, jtr


def normal_equations_cost(batch: Batch, nodes: Nodes) -> int:
    """Weight-by-row visits: a forward pass, and for each output J, J'r and half of J'J."""
    width, outputs = _width(batch, nodes), len(nodes.outputs)
    forward_pass = count_weights(batch.inputs.shape[1], len(nodes.hidden), outputs)
    return batch.rows * (forward_pass + outputs * (2 * width + width * (width + 1) // 2))


def _width(batch: Batch, nodes: Nodes) -> int:
    return count_weights(batch.inputs.shape[1], len(nodes.hidden), 1)


@inlined
def _derive(
    columns: np.ndarray, at: int, sources: np.ndarray, first: int, count: int, slope: Any
) -> None:
    """Fill one node's columns, given the output's derivative by that node's weighted sum."""
    store(columns, at, slope)
    for i in range(count):
        store(columns, at + 1 + i, slope * load(sources, first + i))


@kernel
def _accumulate(
    weights: np.ndarray,
    batch: Batch,
    nodes: Nodes,
    columns: np.ndarray,
    jtj: np.ndarray,
    jtr: np.ndarray,
) -> None:
    features, hidden = batch.inputs.shape[1], len(nodes.hidden)
    top = hidden * (features + 1)
    for part in range(len(batch.inputs)):
        forward(weights, batch.inputs, part, nodes)
        for k in range(len(nodes.outputs)):
            skip = k * (hidden + 1)
            output = load(nodes.outputs, k)
            slope = output * (1.0 - output) * load(batch.mask, part)
            _derive(columns, top, nodes.hidden, 0, hidden, slope)
            for j in range(hidden):
                activation = load(nodes.hidden, j)
                below = slope * splat(weights, top + skip + 1 + j) * (1.0 - activation * activation)
                _derive(columns, j * (features + 1), batch.inputs, part * features, features, below)
            for a in range(len(columns)):
                column, weight = load(columns, a), a + skip * (a >= top)
                jtr[weight] += total(column * residual(batch, part, nodes, k))
                for b in range(a, len(columns)):
                    jtj[weight, b + skip * (b >= top)] += total(column * load(columns, b))
