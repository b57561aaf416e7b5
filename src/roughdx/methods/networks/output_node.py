"""A logistic output node under the squared error, for the kernels of the rough-set networks."""

from typing import Any

from roughdx.methods.networks.forward import residual, tanh
from roughdx.methods.networks.lanes import inlined, load, splat, store, total
from roughdx.methods.networks.tiles import Batch, Nodes


@inlined
def logistic(net: Any) -> Any:
    return 0.5 + 0.5 * tanh(0.5 * net)


@inlined
def output_to_delta(batch: Batch, tile: int, nodes: Nodes, k: int) -> float:
    """Return output `k`'s squared error, and put the error's slope at its sum in its place."""
    miss, output = residual(batch, tile, nodes, k), load(nodes.outputs, k)
    store(nodes.outputs, k, (2.0 / batch.rows) * miss * output * (1.0 - output))
    return total(miss * miss)


@inlined
def blame(weights: Any, at: int, stride: int, nodes: Nodes) -> Any:
    """The error's slope at a hidden node, whose link to output `k` is at `at + k * stride`."""
    slope = splat(weights, at) * load(nodes.outputs, 0)
    for k in range(1, len(nodes.outputs)):
        slope = slope + splat(weights, at + k * stride) * load(nodes.outputs, k)
    return slope
