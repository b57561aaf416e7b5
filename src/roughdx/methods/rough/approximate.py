"""Reducts that survive noise: what lowers the entropy of the classes again and again.

An exact reduct keeps whatever tells rows apart, and in a noisy table that is noise. Here half of
the patients are drawn many times. On each half, cuts are added greedily, each the one that most
lowers the entropy within the blocks so far. The other half then shows which tolerance, the least
gain that is still worth a cut, predicts best, and which attributes really helped.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roughdx.methods.compiled import kernel
from roughdx.methods.folds import stratified_group_folds
from roughdx.methods.numerics.exponential import logarithm
from roughdx.methods.rough.entropy_cuts import entropy_terms

DRAWS, DEPTH, MOST_ROWS = 60, 8, 10_000
# In nats a row, beyond what a cut gains by chance.
TOLERANCES = (0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005, 0.0002, 0.0)
# A block's shares are drawn towards its parent's, as if by this many rows.
_PULL = 10.0
# Every draw makes this many cuts, and a column must be among this many draws' to be kept.
_FEWEST_CUTS, _FEWEST_VOTES = 2, 3


@dataclass(frozen=True)
class ApproximateReduct:
    attributes: tuple[int, ...]
    tolerance: float


def approximate_reduct(
    codes: np.ndarray,
    labels: np.ndarray,
    groups: np.ndarray,
    categorical: Sequence[int],
    rng: np.random.Generator,
) -> ApproximateReduct:
    """`codes` are the rows' candidate bins. A category is split into one level and the rest."""
    columns, width = np.ascontiguousarray(codes.T, dtype=np.int32), codes.shape[1]
    unordered, terms = (
        np.isin(np.arange(width), categorical),
        entropy_terms(min(len(labels), MOST_ROWS)),
    )
    sizes, paths = columns.max(axis=1) + 1, []
    for _ in range(DRAWS // 2):
        side = stratified_group_folds(labels, groups, 2, int(rng.integers(2**32)))
        halves = [rng.permutation(np.flatnonzero(side == half))[:MOST_ROWS] for half in (0, 1)]
        for grown, tested in (halves, halves[::-1]):
            # Offered only some columns, a weaker one is not always shadowed by a stronger.
            offered = np.sort(rng.permutation(width)[: max(width // 2, min(width, 4))])
            paths.append(
                _grow(columns, sizes, unordered, labels, np.sort(grown), tested, offered, terms)
            )
    column, gain, held_out = np.stack(paths, axis=1)
    steps_taken = [np.minimum.accumulate(gain, axis=1) > tolerance for tolerance in TOLERANCES]
    best = int(np.argmax([held_out[steps].sum() for steps in steps_taken]))
    steps = (steps_taken[best] | (np.arange(DEPTH) < _FEWEST_CUTS)) & (column >= 0)
    column = column[steps].astype(int)
    helped, votes = np.bincount(column, held_out[steps], width), np.bincount(column, None, width)
    kept = np.flatnonzero((votes >= _FEWEST_VOTES) & (helped > 0))
    if not len(kept) and len(column):  # Nothing predicts: keep the one that came nearest.
        kept = np.array([votes.argmax()])
    return ApproximateReduct(tuple(kept.tolist()), TOLERANCES[best])


@kernel
def _grow(
    columns: np.ndarray,
    sizes: np.ndarray,
    unordered: np.ndarray,
    labels: np.ndarray,
    grown: np.ndarray,
    tested: np.ndarray,
    offered: np.ndarray,
    terms: np.ndarray,
) -> np.ndarray:
    """For each step: its column, its gain a row on `grown`, and its gain on `arrays`."""
    classes, path = labels.max() + 1, np.full((3, DEPTH), -1.0)
    block = np.zeros(len(labels), dtype=np.int64)
    shares = np.ones((1, classes))
    for row in grown:
        shares[0, labels[row]] += 1
    shares /= len(grown) + classes
    for step in range(DEPTH):
        blocks, best, chosen, place = 1 << step, -np.inf, -1, 0
        for column in offered:
            counts = np.zeros((blocks, sizes[column], classes), dtype=np.int64)
            for row in grown:
                counts[block[row], columns[column, row], labels[row]] += 1
            gains = _gains(counts, unordered[column], terms)
            for cut in range(len(gains)):
                if gains[cut] > best:
                    best, chosen, place = gains[cut], column, cut
        if chosen < 0:
            break
        for row in range(len(labels)):
            code = columns[chosen, row]
            block[row] = 2 * block[row] + (code != place if unordered[chosen] else code > place)
        finer = np.empty((2 * blocks, classes))
        for sub_block in range(2 * blocks):
            for label in range(classes):
                finer[sub_block, label] = _PULL * shares[sub_block // 2, label]
        rows = np.full(2 * blocks, _PULL)
        for row in grown:
            finer[block[row], labels[row]] += 1
            rows[block[row]] += 1
        for sub_block in range(2 * blocks):
            for label in range(classes):
                finer[sub_block, label] /= rows[sub_block]
        helped = 0.0
        for row in tested:
            helped += logarithm(
                finer[block[row], labels[row]] / shares[block[row] // 2, labels[row]]
            )
        path[0, step], path[1, step], path[2, step] = chosen, best / len(grown), helped
        shares = finer
    return path


@kernel
def _gains(counts: np.ndarray, unordered: bool, terms: np.ndarray) -> np.ndarray:
    """The entropy that each cut removes, less half a nat for each share that it adds by chance."""
    blocks, size, classes = counts.shape
    gains, splits = np.zeros(size), np.zeros(size)
    whole, left = np.zeros(classes, dtype=np.int64), np.zeros(classes, dtype=np.int64)
    for block in range(blocks):
        rows, before, present = 0, 0.0, 0
        for label in range(classes):
            whole[label] = left[label] = 0
            for code in range(size):
                whole[label] += counts[block, code, label]
            rows += whole[label]
            before -= terms[whole[label]]
            present += whole[label] > 0
        for cut in range(size if present > 1 else 0):
            inside, after = 0, 0.0
            for label in range(classes):
                left[label] = counts[block, cut, label] + (0 if unordered else left[label])
                inside += left[label]
                after -= terms[left[label]] + terms[whole[label] - left[label]]
            if 0 < inside < rows:
                gains[cut] += before + terms[rows] - (after + terms[inside] + terms[rows - inside])
                splits[cut] += present - 1
    for cut in range(size):
        gains[cut] = gains[cut] - splits[cut] / 2 if splits[cut] else -np.inf
    return gains
