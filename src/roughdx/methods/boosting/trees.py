"""Grow one tree from gradients, best leaf first, and add up the trees' outputs."""

import numpy as np

from roughdx.methods.compiled import kernel
from roughdx.methods.numerics.exponential import decay

LEAVES = 31
# A node's fields. Its children stand side by side, and a leaf has none, which 0 marks.
COLUMN, BIN, CHILD = range(3)
_START, _STOP, _DEPTH, _SLOT = range(4)
_PENALTY, _LEAST_CURVATURE = 1.0, 1e-3


@kernel
def slopes(odds: np.ndarray, labels: np.ndarray, out: np.ndarray) -> None:
    """Each output's gradient and curvature of the cross-entropy. Two classes share one output."""
    outputs = odds.shape[1]
    for row in range(len(odds)):
        top = 0.0 if outputs == 1 else -np.inf
        for k in range(outputs):
            top = max(top, odds[row, k])
        total = decay(top) if outputs == 1 else 0.0
        for k in range(outputs):
            out[k, row, 0] = decay(top - odds[row, k])
            total += out[k, row, 0]
        for k in range(outputs):
            chance = out[k, row, 0] / total
            out[k, row, 0] = chance - (labels[row] == k + (outputs == 1))
            out[k, row, 1] = chance * (1 - chance)


@kernel
def _count(codes: np.ndarray, pulls: np.ndarray, rows: np.ndarray, bins: np.ndarray) -> None:
    """`codes` are places in `bins`, each of which gets the gradient, curvature and rows in it."""
    for at in range(len(bins)):
        bins[at, 0] = bins[at, 1] = bins[at, 2] = 0.0
    for row in rows:
        slope, curve = pulls[row, 0], pulls[row, 1]
        for column in range(codes.shape[1]):
            at = codes[row, column]
            bins[at, 0] += slope
            bins[at, 1] += curve
            bins[at, 2] += 1.0


@kernel
def _best_cut(
    bins: np.ndarray, starts: np.ndarray, offered: np.ndarray, leaf: int
) -> tuple[float, int, int]:
    """The gain, the column, and the last bin that goes left. The first of equals wins."""
    slope = curve = rows = 0.0
    for at in range(starts[0], starts[1]):
        slope, curve, rows = slope + bins[at, 0], curve + bins[at, 1], rows + bins[at, 2]
    whole = slope * slope / (curve + _PENALTY)
    best, best_column, best_bin = whole, 0, 0
    for column in offered:
        left_slope = left_curve = left_rows = 0.0
        for at in range(starts[column], starts[column + 1] - 1):
            if bins[at, 2] == 0:
                continue
            left_slope += bins[at, 0]
            left_curve += bins[at, 1]
            left_rows += bins[at, 2]
            if rows - left_rows < leaf or curve - left_curve < _LEAST_CURVATURE:
                break
            if left_rows >= leaf and left_curve >= _LEAST_CURVATURE:
                left, right = left_curve + _PENALTY, curve - left_curve + _PENALTY
                above = left_slope * left_slope * right + (slope - left_slope) ** 2 * left
                if above > (best + 1e-10) * left * right:
                    best, best_column, best_bin = above / (left * right), column, at
    return best - whole, best_column, best_bin


@kernel
def _divide(codes: np.ndarray, rows: np.ndarray, spare: np.ndarray, column: int, cut: int) -> int:
    """Move the rows that go left to the front, keeping their order, and return their number."""
    left = right = 0
    for row in rows:
        goes_left = codes[row, column] <= cut
        rows[left], spare[right] = row, row
        left, right = left + goes_left, right + (not goes_left)
    for at in range(right):
        rows[left + at] = spare[at]
    return left


@kernel
def grow(
    codes: np.ndarray,
    starts: np.ndarray,
    pulls: np.ndarray,
    offered: np.ndarray,
    depth: int,
    leaf: int,
    shrinkage: float,
    slots: np.ndarray,
    nodes: np.ndarray,
    values: np.ndarray,
    odds: np.ndarray,
) -> None:
    """Fill `nodes` and `values`, and add each row's leaf to its `odds`.

    `offered` has each node's columns, and `slots` has room for the bins of every leaf.
    """
    rows, spare = np.empty(len(codes), np.uint32), np.empty(len(codes), np.uint32)
    for row in range(len(rows)):
        rows[row] = row
    about, gains = np.zeros((len(nodes), 4), np.int64), np.zeros(len(nodes))
    about[0, _STOP], size, judged = len(rows), 1, 0
    _count(codes, pulls, rows, slots[0])
    while size < len(nodes):
        for node in range(judged, size):
            if about[node, _DEPTH] < depth:
                best_cut = _best_cut(slots[about[node, _SLOT]], starts, offered[node], leaf)
                gains[node], nodes[node, COLUMN], nodes[node, BIN] = best_cut
        node, judged = 0, size
        for other in range(size):
            node = other if gains[other] > gains[node] else node
        if gains[node] <= 0:
            break
        start, stop, level, slot = about[node, 0], about[node, 1], about[node, 2], about[node, 3]
        middle = start + _divide(
            codes, rows[start:stop], spare, nodes[node, COLUMN], nodes[node, BIN]
        )
        gains[node], nodes[node, CHILD] = 0.0, size
        about[size, _START], about[size, _STOP] = start, middle
        about[size + 1, _START], about[size + 1, _STOP] = middle, stop
        about[size, _DEPTH] = about[size + 1, _DEPTH] = level + 1
        # Only the smaller child is counted. The larger has what is left of its parent's bins.
        small = size + (middle - start > stop - middle)
        about[small, _SLOT], about[2 * size + 1 - small, _SLOT] = (size + 1) // 2, slot
        if level + 1 < depth:
            child_bins, rest = slots[about[small, _SLOT]], slots[slot]
            _count(codes, pulls, rows[about[small, _START] : about[small, _STOP]], child_bins)
            for at in range(len(child_bins)):
                for part in range(3):
                    rest[at, part] -= child_bins[at, part]
        size += 2
    for node in range(size):
        if not nodes[node, CHILD]:
            slope = curve = 0.0
            for row in rows[about[node, _START] : about[node, _STOP]]:
                slope, curve = slope + pulls[row, 0], curve + pulls[row, 1]
            values[node] = -shrinkage * slope / (curve + _PENALTY)
            for row in rows[about[node, _START] : about[node, _STOP]]:
                odds[row] += values[node]


@kernel
def add_outputs(
    table: np.ndarray, nodes: np.ndarray, cuts: np.ndarray, values: np.ndarray, odds: np.ndarray
) -> None:
    """The trees take turns among the outputs. `cuts` has the upper end of each bin."""
    for first in range(0, len(table), 256):  # So that rows and a tree both stay in cache.
        for tree in range(len(nodes)):
            tree_nodes, output = nodes[tree], tree % odds.shape[1]
            for row in range(first, min(first + 256, len(table))):
                node = 0
                while tree_nodes[node, CHILD]:
                    node = tree_nodes[node, CHILD] + (
                        table[row, tree_nodes[node, COLUMN]] > cuts[tree_nodes[node, BIN]]
                    )
                odds[row, output] += values[tree, node]
