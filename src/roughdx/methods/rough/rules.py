"""Decision rules from a discrete table, by Grzymala-Busse's LEM2."""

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
        self.edges = np.r_[0, (codes.max(axis=1) + 1).cumsum()]
        self.by_column = codes + self.edges[:-1, None]
        self.by_row = np.ascontiguousarray(self.by_column.T)
        self.sizes = np.bincount(self.by_row.ravel())

    def tally(self, rows: np.ndarray) -> np.ndarray:
        return np.bincount(self.by_row[rows].ravel(), minlength=len(self.sizes))


def _cover(pairs: _Pairs, concept: np.ndarray) -> list[tuple[int, list[int]]]:
    """Return a concept's rules, each as a row that it matches and the columns that it tests."""
    others = np.setdiff1d(np.arange(len(pairs.by_row)), concept)
    times = np.zeros(len(concept), dtype=int)
    uncovered = pairs.tally(concept)
    grown_rules = []
    while not times.all():
        example, grown = _grow(pairs, concept[times == 0], uncovered, others)
        columns = _trim(pairs, example, grown, others)
        tested = pairs.by_column[columns]
        matched = (tested[:, concept] == tested[:, [example]]).all(axis=0)
        uncovered -= pairs.tally(concept[matched & (times == 0)])
        times += matched
        grown_rules.append((example, sorted(columns), matched))
    needed = []
    for example, columns, matched in grown_rules:
        if times[matched].min() > 1:
            times -= matched
        else:
            needed.append((example, columns))
    return needed


def _grow(
    pairs: _Pairs, goal: np.ndarray, counts: np.ndarray, others: np.ndarray
) -> tuple[int, list[int]]:
    """Add the pair that keeps most of `goal` (in a tie, the rarest) until no other row matches."""
    scale = len(pairs.by_row) + 1
    scores = counts * scale - pairs.sizes
    columns = []
    while len(others):
        best = scores.argmax()
        column = int(pairs.edges.searchsorted(best, side="right")) - 1
        columns.append(column)
        values = pairs.by_column[column]
        stays = values[goal] == best
        # Discounting the rows that leave visits each cell once, however long the rule grows.
        np.subtract.at(scores, pairs.by_row[goal[~stays]].ravel(), scale)
        scores[best] = -scale
        goal, others = goal[stays], others[values[others] == best]
    return int(goal[0]), columns


def _trim(pairs: _Pairs, example: int, columns: list[int], others: np.ndarray) -> list[int]:
    """Drop each condition in turn, unless it alone keeps some other row out."""
    tested = pairs.by_column[columns]
    failed = (tested != tested[:, [example]]).take(others, axis=1)
    failures = failed.sum(axis=0, dtype=np.int16)
    kept = []
    for column, fails in zip(columns, failed, strict=True):
        if (failures - fails).all():
            failures -= fails
        else:
            kept.append(column)
    return kept
