"""The cross-entropy of a network with one hidden layer and a direct path, and its minimiser.

Weights are one flat vector: each hidden node's threshold and input weights, and then each output's
threshold, hidden weights and direct weights. Two classes share one output, which is the log odds of
the second. More have one each, under a softmax.
"""

from typing import NamedTuple

import numpy as np

from roughdx.methods.compiled import kernel
from roughdx.methods.networks.forward import activate, weigh
from roughdx.methods.networks.gradient import _credit, credit_layer
from roughdx.methods.networks.lanes import LANES, if_negative, inlined, load, splat, store, total
from roughdx.methods.networks.output_node import blame
from roughdx.methods.networks.tiles import Batch, Nodes
from roughdx.methods.numerics.exponential import decay, logarithm

_MEMORY = 10
_LN_THREE_HALVES = 0.4054651081081644


class Wiring(NamedTuple):
    """Which inputs feed what.

    Each of the `hidden` nodes reads `reads` inputs from `first` on, odd nodes `stagger` later. The
    outputs also read the first `direct` inputs. If nodes are `paired`, as the halves of rough
    neurons are, the outputs see the larger and the smaller of each pair.
    """

    hidden: int
    first: int
    stagger: int
    reads: int
    direct: int
    paired: bool = False


@inlined
def _forward(
    weights: np.ndarray, inputs: np.ndarray, tile: int, wiring: Wiring, nodes: Nodes
) -> None:
    """`nodes.hidden` gets the activations, and after them what the outputs see."""
    hidden, start = wiring.hidden, tile * inputs.shape[1]
    activate(
        weights, inputs, start + wiring.first, wiring.reads, nodes.hidden, hidden, wiring.stagger
    )
    for half in range(0, hidden if wiring.paired else 0, 2):
        upper, lower = load(nodes.hidden, half), load(nodes.hidden, half + 1)
        store(nodes.hidden, hidden + half, if_negative(upper - lower, lower, upper))
        store(nodes.hidden, hidden + half + 1, if_negative(upper - lower, upper, lower))
    for k in range(len(nodes.outputs)):
        at = hidden * (wiring.reads + 1) + k * (1 + hidden + wiring.direct)
        net = weigh(weights, at, nodes.hidden, hidden if wiring.paired else 0, hidden)
        for i in range(wiring.direct):
            net = net + splat(weights, at + 1 + hidden + i) * load(inputs, start + i)
        store(nodes.outputs, k, net)


@inlined
def _squash(outputs: np.ndarray, tops: np.ndarray, sums: np.ndarray) -> None:
    """Turn log odds into probabilities. Each row's log of the normaliser is `tops + log(sums)`."""
    shared = len(outputs) == 1
    for lane in range(LANES):
        tops[lane] = max(outputs[0, lane], 0.0) if shared else outputs[0, lane]
    for k in range(1, len(outputs)):
        for lane in range(LANES):
            tops[lane] = max(tops[lane], outputs[k, lane])
    if shared:
        for lane in range(LANES):
            odds = decay(abs(outputs[0, lane]))
            sums[lane] = 1.0 + odds
            outputs[0, lane] = (1.0 if outputs[0, lane] >= 0 else odds) / sums[lane]
        return
    for lane in range(LANES):
        sums[lane] = 0.0
    for k in range(len(outputs)):
        for lane in range(LANES):
            outputs[k, lane] = decay(tops[lane] - outputs[k, lane])
            sums[lane] += outputs[k, lane]
    for k in range(len(outputs)):
        for lane in range(LANES):
            outputs[k, lane] /= sums[lane]


@inlined
def _weighted_logs(sums: np.ndarray, masks: np.ndarray, tile: int, outputs: int) -> float:
    """The sum of the logarithms of `sums`, each times its row's weight in the tile's mask."""
    mask = load(masks, tile)
    excess = mask * mask - mask
    if total(excess * excess) == 0:  # With weights of 0 and 1, a tile takes one logarithm.
        product = 1.0
        for lane in range(LANES):
            product *= sums[lane] if masks[tile, 0, lane] else 1.0
        return logarithm(product)
    if outputs == 1:  # The sums are from 1 to 2, so one series serves all lanes at once.
        ratio = (load(sums, 0) - 1.5) / (load(sums, 0) + 1.5)
        square, series = ratio * ratio, ratio * 0.0
        for power in range(17, 0, -2):
            series = series * square + 2 / power
        return total(mask * (ratio * series + _LN_THREE_HALVES))
    logs = 0.0
    for lane in range(LANES):
        logs += masks[tile, 0, lane] * logarithm(sums[lane])
    return logs


@kernel
def fill_probabilities(
    weights: np.ndarray, inputs: np.ndarray, wiring: Wiring, nodes: Nodes, out: np.ndarray
) -> None:
    """Write every tile's outputs to the tiled array `out`."""
    tops, sums = np.empty(LANES), np.empty(LANES)
    for tile in range(len(inputs)):
        _forward(weights, inputs, tile, wiring, nodes)
        _squash(nodes.outputs, tops, sums)
        for k in range(len(nodes.outputs)):
            store(out, tile * len(nodes.outputs) + k, load(nodes.outputs, k))


@kernel
def loss_and_gradient(
    weights: np.ndarray, batch: Batch, wiring: Wiring, nodes: Nodes, gradient: np.ndarray
) -> float:
    """Return the cross-entropy of the rows, weighted by the mask, and write its gradient."""
    hidden, outputs, width = wiring.hidden, len(nodes.outputs), 1 + wiring.hidden + wiring.direct
    top, seen = hidden * (wiring.reads + 1), hidden if wiring.paired else 0
    tops, sums, loss = np.empty(LANES), np.empty(LANES), 0.0
    for i in range(len(gradient)):
        gradient[i] = 0.0
    for tile in range(len(batch.inputs)):
        mask, start = load(batch.mask, tile), tile * batch.inputs.shape[1]
        if total(mask) == 0:
            continue
        _forward(weights, batch.inputs, tile, wiring, nodes)
        for k in range(outputs):
            loss -= total(mask * load(batch.targets, tile * outputs + k) * load(nodes.outputs, k))
        _squash(nodes.outputs, tops, sums)
        loss += total(mask * load(tops, 0)) + _weighted_logs(sums, batch.mask, tile, outputs)
        for k in range(outputs):
            delta = mask * (load(nodes.outputs, k) - load(batch.targets, tile * outputs + k))
            store(nodes.outputs, k, delta)
            _credit(gradient, top + k * width, nodes.hidden, seen, hidden, delta)
            for i in range(wiring.direct):
                at = top + k * width + 1 + hidden + i
                gradient[at] += total(delta * load(batch.inputs, start + i))
        for j in range(0, hidden, 2 if wiring.paired else 1):
            activation, slope = load(nodes.hidden, j), blame(weights, top + 1 + j, width, nodes)
            if wiring.paired:  # Where the halves crossed, each answers for the other's output.
                other, second = load(nodes.hidden, j + 1), blame(weights, top + 2 + j, width, nodes)
                crossed = if_negative(activation - other, slope, second)
                store(nodes.hidden, j + 1, crossed * (1.0 - other * other))
                slope = if_negative(activation - other, second, slope)
            store(nodes.hidden, j, slope * (1.0 - activation * activation))
        first = start + wiring.first
        credit_layer(
            gradient, batch.inputs, first, wiring.reads, nodes.hidden, hidden, wiring.stagger
        )
    return loss


@kernel
def _dot(left: np.ndarray, right: np.ndarray) -> float:
    """Four sums side by side, in an order that no CPU changes."""
    a = b = c = d = 0.0
    whole = len(left) - len(left) % 4
    for i in range(0, whole, 4):
        a, b = a + left[i] * right[i], b + left[i + 1] * right[i + 1]
        c, d = c + left[i + 2] * right[i + 2], d + left[i + 3] * right[i + 3]
    for i in range(whole, len(left)):
        a += left[i] * right[i]
    return (a + b) + (c + d)


@kernel
def _add(target: np.ndarray, base: np.ndarray, factor: float, other: np.ndarray) -> None:
    for i in range(len(target)):
        target[i] = base[i] + factor * other[i]


@kernel
def _objective(
    weights: np.ndarray,
    penalties: np.ndarray,
    batch: Batch,
    wiring: Wiring,
    nodes: Nodes,
    gradient: np.ndarray,
) -> float:
    value = loss_and_gradient(weights, batch, wiring, nodes, gradient)
    for i in range(len(weights)):
        gradient[i] += penalties[i] * weights[i]
        value += 0.5 * penalties[i] * weights[i] * weights[i]
    return value


@kernel
def minimise(
    weights: np.ndarray,
    penalties: np.ndarray,
    batch: Batch,
    wiring: Wiring,
    nodes: Nodes,
    steps: int,
) -> tuple[float, int]:
    """Lower the cross-entropy plus half of `penalties` times the squared weights, by L-BFGS.

    `weights` change in place. Return the value that was reached, and the passes over the rows.
    """
    size = len(weights)
    gradient, trial, trial_gradient, way = (
        np.empty(size),
        np.empty(size),
        np.empty(size),
        np.empty(size),
    )
    moves, changes = np.empty((_MEMORY, size)), np.empty((_MEMORY, size))
    curvatures, parts = np.empty(_MEMORY), np.empty(_MEMORY)
    value = _objective(weights, penalties, batch, wiring, nodes, gradient)
    scale = 1 / (1 + np.sqrt(_dot(gradient, gradient)))
    passes, known, idle = 1, 0, 0
    for _ in range(steps):
        _add(way, gradient, 0.0, gradient)
        for age in range(known - 1, max(known - _MEMORY, 0) - 1, -1):
            at = age % _MEMORY
            parts[at] = _dot(moves[at], way) / curvatures[at]
            _add(way, way, -parts[at], changes[at])
        for i in range(size):
            way[i] *= scale
        for age in range(max(known - _MEMORY, 0), known):
            at = age % _MEMORY
            _add(way, way, parts[at] - _dot(changes[at], way) / curvatures[at], moves[at])
        promise, length, reached = _dot(way, gradient), 1.0, np.inf
        for _ in range(10):
            _add(trial, weights, -length, way)
            reached = _objective(trial, penalties, batch, wiring, nodes, trial_gradient)
            passes += 1
            if reached <= value - 1e-4 * length * promise:
                break
            length /= 4
        if not reached < value:
            break
        _add(way, trial, -1.0, weights)
        _add(gradient, trial_gradient, -1.0, gradient)
        curvature = _dot(way, gradient)
        if curvature > 1e-12:
            at = known % _MEMORY
            known += 1
            _add(moves[at], way, 0.0, way)
            _add(changes[at], gradient, 0.0, way)
            curvatures[at], scale = curvature, curvature / _dot(gradient, gradient)
        idle = idle + 1 if value - reached < 1e-5 * value else 0
        _add(weights, trial, 0.0, trial)
        _add(gradient, trial_gradient, 0.0, trial)
        value = reached
        if idle == 3:
            break
    return value, passes
