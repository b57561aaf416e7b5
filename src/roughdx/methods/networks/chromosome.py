"""A bit string that spells a network's size and weights.

First comes the number of hidden nodes. Then come the weights and thresholds of the largest network
allowed, laid out as `roughdx.methods.networks.forward` says, `bits` to each. A smaller network uses
the first hidden nodes; the genes of the rest are carried along unread. Numbers are in plain binary,
highest bit first.
"""

from typing import NamedTuple

import numpy as np

from roughdx.methods.compiled import kernel
from roughdx.methods.networks.forward import count_weights, forward, residual
from roughdx.methods.networks.lanes import inlined, total
from roughdx.methods.networks.tiles import Batch, Nodes

# Single precision holds a weight of this many bits exactly.
MAX_BITS = 24


class Layout(NamedTuple):
    features: int
    hidden: int
    outputs: int
    bits: int
    size_bits: int
    length: int


def make_layout(features: int, hidden: int, outputs: int, bits: int) -> Layout:
    # With four spare bits, each size has 16 codes or more, so all are about equally likely.
    size_bits = hidden.bit_length() + 4
    length = size_bits + bits * count_weights(features, hidden, outputs)
    return Layout(features, hidden, outputs, bits, size_bits, length)


@inlined
def _number(chromosome: np.ndarray, first: int, count: int) -> int:
    number = 0
    for i in range(np.uintp(first), np.uintp(first + count)):
        number = 2 * number + chromosome[i]
    return number


@kernel
def decode(chromosome: np.ndarray, layout: Layout) -> tuple[int, np.ndarray]:
    """Return the number of hidden nodes, and that network's weights in single precision.

    A weight is the middle of one of `2**bits` equal parts of (-1, 1).
    """
    hidden = 1 + (_number(chromosome, 0, layout.size_bits) * layout.hidden >> layout.size_bits)
    lower = hidden * (layout.features + 1)
    weights = np.empty(lower + layout.outputs * (hidden + 1), np.float32)
    half_part = 1.0 / (1 << layout.bits)
    for i in range(len(weights)):
        gene = i
        if i >= lower:
            output, link = divmod(i - lower, hidden + 1)
            gene = layout.hidden * (layout.features + 1) + output * (layout.hidden + 1) + link
        part = _number(chromosome, layout.size_bits + gene * layout.bits, layout.bits)
        weights[i] = (2 * part + 1) * half_part - 1.0
    return hidden, weights


@kernel
def chromosome_errors(
    chromosomes: np.ndarray, layout: Layout, batch: Batch, nodes: Nodes
) -> tuple[np.ndarray, int]:
    """Return each chromosome's error, and the number of weights in all their networks.

    `batch` and `nodes` are in single precision, and `nodes` has room for the largest network.
    """
    members = len(chromosomes)
    errors, visited = np.zeros(members), 0
    sizes = np.empty(members, np.int64)
    networks = np.empty((members, (layout.length - layout.size_bits) // layout.bits), np.float32)
    for member in range(members):
        sizes[member], weights = decode(chromosomes[member], layout)
        for i in range(len(weights)):
            networks[member, i] = weights[i]
        visited += len(weights)
    # Tiles go outermost, so that a large table is read from memory once.
    for tile in range(len(batch.inputs)):
        for member in range(members):
            used = Nodes(nodes.hidden[: sizes[member]], nodes.outputs)
            forward(networks[member], batch.inputs, tile, used)
            for k in range(layout.outputs):
                miss = residual(batch, tile, used, k)
                errors[member] += total(miss * miss)
    for member in range(members):
        errors[member] /= batch.rows
    return errors, visited
