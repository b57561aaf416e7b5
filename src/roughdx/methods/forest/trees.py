"""Grow one classification tree by Gini impurity, and add up the votes of many.

A split is exact: every gap between two of a node's values is tried. No node sorts its rows.
They are counted by the rank of their value, and a bitmap of the ranks in use gives the order.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from roughdx.methods.compiled import kernel

# A node's fields. Its children stand side by side, and a leaf has none, which 0 marks.
COLUMN, CHILD = range(2)
_ONE, _WORD_SHIFT, _LAST_BIT = np.uint64(1), np.uint64(6), np.uint64(63)
_BLOCK = 256
# numba supplies an intrinsic's first argument, which a type checker would ask callers for.
_primitive: Callable[[Any], Callable[..., Any]] = intrinsic


@_primitive
def _lowest_bit(_: Any, word: Any) -> Any:
    """The place of the lowest bit that is set."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(0))

    return word(word), emit


@kernel
def _best_cut(
    ranks: np.ndarray,
    rows: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
    leaf: int,
    room: tuple[np.ndarray, ...],
) -> tuple[float, int, int]:
    """The purity of a column's best split, and the ranks on either side of its cut.

    The purity is 0 if every split leaves too few rows, and -1 if the column is constant. `room` is
    left as it was found, all zeros. `upper` has a bit for each word of `lower` that is in use.
    """
    counts, lower, upper, left = room
    classes, whole = len(totals), 0.0
    for row in rows:
        rank = np.uint64(ranks[row])
        counts[rank, labels[row]] += weights[row]
        counts[rank, classes] += 1.0
        word = rank >> _WORD_SHIFT
        lower[word] |= _ONE << (rank & _LAST_BIT)
        upper[word >> _WORD_SHIFT] |= _ONE << (word & _LAST_BIT)
    for label in range(classes):
        whole += totals[label]
        left[label] = 0.0
    best, below, above, previous = 0.0, 0, 0, 0
    left_rows = left_weight = left_squares = right_squares = 0.0
    levels = 0
    for top in range(len(upper)):
        words, upper[top] = upper[top], 0
        while words:
            word = (np.uint64(top) << _WORD_SHIFT) | _lowest_bit(words)
            words &= words - _ONE
            bits, lower[word] = lower[word], 0
            while bits:
                rank = (word << _WORD_SHIFT) | _lowest_bit(bits)
                bits &= bits - _ONE
                if leaf <= left_rows <= len(rows) - leaf:
                    right_weight = whole - left_weight
                    purity = left_squares * right_weight + right_squares * left_weight
                    purity /= left_weight * right_weight
                    is_better = purity > best
                    below = previous if is_better else below
                    above = int(np.int64(rank)) if is_better else above
                    best = max(best, purity)
                left_squares = right_squares = 0.0
                for label in range(classes):
                    count, counts[rank, label] = counts[rank, label], 0.0
                    on_left = left[label] + count
                    left[label], on_right = on_left, totals[label] - on_left
                    left_weight += count
                    left_squares += on_left * on_left
                    right_squares += on_right * on_right
                left_rows += counts[rank, classes]
                counts[rank, classes], previous, levels = 0.0, int(np.int64(rank)), levels + 1
    return (best if levels > 1 else -1.0), below, above


@kernel
def grow(
    ranks: np.ndarray,
    levels: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    rows: np.ndarray,
    tries: int,
    leaf: int,
    state: np.uint64,
    room: tuple[np.ndarray, ...],
    nodes: np.ndarray,
    cuts: np.ndarray,
    shares: np.ndarray,
) -> int:
    """Fill `nodes`, `cuts` and each node's `shares` of the classes. Return the number of nodes.

    `ranks` and `levels` have a row for each column: each case's rank, and each rank's value. A node
    takes the best of `tries` random columns that vary in it, which are drawn from the seed `state`.
    """
    spans, columns = np.empty((len(nodes), 2), np.int64), np.empty(len(ranks), np.int64)
    for column in range(len(columns)):
        columns[column] = column
    spans[0, 0], spans[0, 1] = 0, len(rows)
    node, size = 0, 1
    while node < size:
        start, stop = spans[node, 0], spans[node, 1]
        inside, totals = rows[start:stop], shares[node]
        for label in range(len(totals)):
            totals[label] = 0.0
        whole = 0.0
        for row in inside:
            totals[labels[row]] += weights[row]
            whole += weights[row]
        best, chosen, last_left, first_right = 0.0, 0, 0, 0
        if len(inside) >= 2 * leaf and totals[labels[inside[0]]] < whole:
            drawn = tried = 0
            while drawn < len(columns) and tried < tries:
                # Knuth's linear congruential generator, of which only the upper bits are used.
                state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
                luck = int(np.int64(state >> np.uint64(33)))
                at = drawn + (luck * (len(columns) - drawn) >> 31)
                column = int(columns[at])
                columns[at], columns[drawn] = columns[drawn], column
                purity, below, above = _best_cut(
                    ranks[column], inside, labels, weights, totals, leaf, room
                )
                drawn, tried = drawn + 1, tried + (purity >= 0)
                if purity > best:
                    best, chosen, last_left, first_right = purity, column, below, above
        nodes[node, COLUMN], nodes[node, CHILD], cuts[node] = chosen, 0, 0.0
        if best > 0:
            low, high = levels[chosen, last_left], levels[chosen, first_right]
            middle = low / 2 + high / 2  # Between neighbouring floats it can round up.
            nodes[node, CHILD], cuts[node], lefts = size, middle if middle < high else low, 0
            for at in range(len(inside)):
                row = inside[at]
                inside[at], inside[lefts] = inside[lefts], row
                lefts += ranks[chosen, row] <= last_left
            spans[size, 0], spans[size, 1] = start, start + lefts
            spans[size + 1, 0], spans[size + 1, 1] = start + lefts, stop
            size += 2
        for label in range(len(totals)):
            totals[label] /= whole
        node += 1
    return size


@kernel
def add_votes(
    table: np.ndarray, nodes: np.ndarray, cuts: np.ndarray, shares: np.ndarray, votes: np.ndarray
) -> None:
    """Add to each row's `votes` the shares of the classes in its leaf of one tree."""
    places, moving = np.empty(_BLOCK, np.uint32), np.empty(_BLOCK, np.uint32)
    for first in range(0, len(table), _BLOCK):
        block, block_votes = table[first : first + _BLOCK], votes[first : first + _BLOCK]
        for row in range(len(block)):
            places[row], moving[row] = 0, row
        count = len(block) if nodes[0, CHILD] else 0
        # The rows descend side by side, so that no step waits for a branch or for the one before.
        while count:
            remaining = np.uint64(0)
            for at in range(count):
                case = moving[at]
                node = places[case]
                child = np.uint32(
                    nodes[node, CHILD] + (block[case, nodes[node, COLUMN]] > cuts[node])
                )
                places[case], moving[remaining] = child, case
                remaining += np.uint64(nodes[child, CHILD] != 0)
            count = int(np.int64(remaining))
        for row in range(len(block)):
            for label in range(votes.shape[1]):
                block_votes[row, label] += shares[places[row], label]
