"""Decision rules from a discrete table, by Grzymala-Busse's LEM2."""

from functools import reduce
from itertools import accumulate
from operator import and_
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from roughdx.methods.limits import RULES_MAX_ATTRIBUTES, RULES_MAX_ROWS
from roughdx.methods.rough.table import decision_table


class Rule(NamedTuple):
    """If a row has every (0-based column, value) in `conditions`, its class is in `labels`."""

    conditions: tuple[tuple[int, Any], ...]
    labels: tuple[Any, ...]


def lem2(X: ArrayLike, y: ArrayLike) -> list[Rule]:
    """Return rules that cover every row, with no condition and no rule to spare.

    A concept is the rows whose blocks hold the same set of classes. So a class's lower
    approximation gives certain rules, with one label, and a boundary gives rules with several.

    >>> for rule in lem2([[0, 0], [0, 1], [1, 1], [1, 1]], ["well", "well", "well", "ill"]):
    ...     print(rule)
    Rule(conditions=((0, 1),), labels=('ill', 'well'))
    Rule(conditions=((0, 0),), labels=('well',))
    """
    table = decision_table(X, y)
    cells, classes = np.asarray(X), np.asarray(y).tolist()
    if len(cells) > RULES_MAX_ROWS or cells.shape[1] > RULES_MAX_ATTRIBUTES:
        raise ValueError(
            f"Rule induction takes at most {RULES_MAX_ROWS} rows and {RULES_MAX_ATTRIBUTES} "
            f"attributes, not {len(cells)} and {cells.shape[1]}: use a sample or a reduct"
        )
    blocks = table.blocks().tolist()
    held: dict[int, set[Any]] = {}
    for block, label in zip(blocks, classes, strict=True):
        held.setdefault(block, set()).add(label)
    concepts: dict[tuple[Any, ...], list[int]] = {}
    for row, block in enumerate(blocks):
        concepts.setdefault(tuple(sorted(held[block])), []).append(row)
    pairs = _Pairs(cells)
    return [
        Rule(tuple((column, cells.item(example, column)) for column in columns), labels)
        for labels in sorted(concepts)
        for example, columns in _cover(pairs, np.array(concepts[labels]))
    ]


class _Pairs:
    """The table with each (attribute, value) pair numbered, by attribute and then by value."""

    def __init__(self, cells: np.ndarray) -> None:
        codes = np.array([np.unique(column, return_inverse=True)[1] for column in cells.T])
        values = codes.max(axis=1) + 1
        self.column = np.arange(len(codes)).repeat(values)
        self.by_column = codes + (values.cumsum() - values)[:, None]
        self.by_row = np.ascontiguousarray(self.by_column.T)
        self.sizes = np.bincount(self.by_row.ravel())
        self._blocks: dict[int, int] = {}

    def tally(self, rows: np.ndarray) -> np.ndarray:
        return np.bincount(self.by_row.take(rows, axis=0).ravel(), minlength=len(self.sizes))

    def block(self, pair: int) -> int:
        """Return the rows that have a pair, as the bits of an integer."""
        if pair not in self._blocks:
            self._blocks[pair] = _bits(self.by_column[self.column[pair]] == pair)
        return self._blocks[pair]


def _bits(flags: np.ndarray) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _rows(bits: int, count: int) -> np.ndarray:
    """Return the places of the ones among `count` bits."""
    packed = np.frombuffer(bits.to_bytes(count // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, bitorder="little").view(bool).nonzero()[0]


def _cover(pairs: _Pairs, concept: np.ndarray) -> list[tuple[int, list[int]]]:
    """Return a concept's rules, each as a row that it matches and the columns that it tests."""
    count = len(pairs.by_row)
    times = np.zeros(count, dtype=int)
    inside = np.isin(np.arange(count), concept)
    members, others = _bits(inside), _bits(~inside)
    goal, uncovered = concept, pairs.tally(concept)
    grown_rules = []
    while len(goal):
        example, grown = _grow(pairs, goal, uncovered, others)
        kept = _trim(pairs, grown, others)
        matched = _rows(reduce(and_, map(pairs.block, kept), members), count)
        uncovered -= pairs.tally(matched[times[matched] == 0])
        times[matched] += 1
        goal = goal[times.take(goal) == 0]
        grown_rules.append((example, sorted(pairs.column[kept].tolist()), matched))
    needed = []
    for example, columns, matched in grown_rules:
        if times[matched].min() > 1:
            times[matched] -= 1
        else:
            needed.append((example, columns))
    return needed


def _grow(
    pairs: _Pairs, goal: np.ndarray, counts: np.ndarray, others: int
) -> tuple[int, list[int]]:
    """Add the pair that keeps most of `goal` (in a tie, the rarest) until no other row matches."""
    scale = len(pairs.by_row) + 1
    grown: list[int] = []
    while others:
        scores = counts * scale - pairs.sizes
        scores.put(grown, -scale)
        best = int(scores.argmax())
        grown.append(best)
        stays = pairs.by_column[pairs.column[best]].take(goal) == best
        staying = goal.compress(stays)
        # Counting the smaller side visits each cell about once, however long the rule grows.
        if 2 * len(staying) < len(goal):
            counts = pairs.tally(staying)
        elif len(staying) < len(goal):
            counts = counts - pairs.tally(goal.compress(~stays))
        goal, others = staying, others & pairs.block(best)
    return int(goal[0]), grown


def _trim(pairs: _Pairs, grown: list[int], others: int) -> list[int]:
    """Drop each pair in turn, unless it alone keeps some other row out."""
    passing_later = list(accumulate(map(pairs.block, reversed(grown)), and_, initial=others))
    kept = []
    for pair, later in zip(grown, reversed(passing_later[:-1]), strict=True):
        if others & later:
            kept.append(pair)
            others &= pairs.block(pair)
    return kept
