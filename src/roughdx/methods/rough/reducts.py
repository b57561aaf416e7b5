"""Reducts: minimal sets of attributes with the same positive region as all attributes.

The table may be inconsistent. Attributes are 0-based columns. With one class, or an empty
positive region, no attribute is needed and the only reduct is the empty one.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from roughdx.methods.limits import ALL_REDUCTS_MAX_ATTRIBUTES
from roughdx.methods.rough.partitions import minimal_subsets
from roughdx.methods.rough.refinement import purities, split
from roughdx.methods.rough.table import DecisionTable, decision_table


def core(X: ArrayLike, y: ArrayLike) -> tuple[int, ...]:
    """Return the attributes that are in every reduct: {a : POS(A − {a}) ≠ POS(A)}.

    >>> core([[0, 0, 0], [1, 0, 0], [0, 1, 1]], ["well", "ill", "ill"])
    (0,)
    """
    table = decision_table(X, y).consistent()
    # Any one reduct holds the core, so a wide table has few candidates.
    return tuple(
        candidate
        for candidate in reduct_from(table)
        if not table.decides([other for other in table.attributes if other != candidate])
    )


def all_reducts(X: ArrayLike, y: ArrayLike) -> list[tuple[int, ...]]:
    """Return every reduct, ordered by length and then by value.

    >>> all_reducts([[0, 0, 0], [1, 0, 0], [0, 1, 1]], ["well", "ill", "ill"])
    [(0, 1), (0, 2)]
    """
    table = decision_table(X, y)
    attributes = table.attributes
    if len(attributes) > ALL_REDUCTS_MAX_ATTRIBUTES:
        raise ValueError(
            f"all_reducts takes at most {ALL_REDUCTS_MAX_ATTRIBUTES} attributes, not "
            f"{len(attributes)}: use greedy_reduct to find one reduct of a wider table"
        )
    table = table.consistent()
    minimal = minimal_subsets(table.words, table.labels, table.word, table.shift, table.field)
    reducts = [
        tuple(attribute for attribute in attributes if subset >> attribute & 1)
        for subset in np.flatnonzero(minimal).tolist()
    ]
    return sorted(reducts, key=lambda reduct: (len(reduct), reduct))


def greedy_reduct(X: ArrayLike, y: ArrayLike) -> tuple[int, ...]:
    """Return one reduct, usually short but not always the shortest.

    Add the attribute that leaves the least Gini impurity (the first, in a tie) until the positive
    region is whole, then drop those that later choices made redundant.

    >>> greedy_reduct([[0, 0, 0], [1, 0, 0], [0, 1, 1]], ["well", "ill", "ill"])
    (0, 1)
    """
    return reduct_from(decision_table(X, y).consistent())


def reduct_from(table: DecisionTable, preferred: Sequence[int] = ()) -> tuple[int, ...]:
    """Return a greedy reduct of a `consistent()` table, drawing first on `preferred`.

    Other attributes enter only if the preferred ones are not enough, so a reduct is unchanged.
    """
    chosen = _grow(table, preferred)
    # The last attribute resolved a block that all the others had left mixed.
    for candidate in reversed(chosen[:-1]):
        rest = [other for other in chosen if other != candidate]
        if table.decides(rest):
            chosen = rest
    return tuple(sorted(chosen))


def _grow(table: DecisionTable, preferred: Sequence[int]) -> list[int]:
    """Choose attributes until no block is mixed, setting rows aside once their block is pure."""
    chosen: list[int] = []
    words, labels = table.words, table.labels
    if labels[0] == labels[-1]:
        return chosen
    edges = np.array([0, len(labels)], dtype=np.int64)
    values = int(table.field.max()) + 1
    for candidates in (np.flatnonzero(table.flags(preferred)), np.array(table.attributes)):
        while len(labels) and len(candidates):
            scores = np.empty(len(candidates), dtype=np.int64)
            homes = table.word[candidates]
            for word in np.unique(homes):
                here = candidates[homes == word]
                packed = np.ascontiguousarray(words[:, word])
                scores[homes == word] = purities(
                    packed, labels, edges, table.shift[here], table.field[here], values
                )
            if scores.max() < 0:
                break
            best = int(candidates[scores.argmax()])
            chosen.append(best)
            candidates = candidates[(scores >= 0) & (candidates != best)]
            codes = (words[:, table.word[best]] >> table.shift[best]) & table.field[best]
            order, edges = split(codes, labels, edges, values)
            words, labels = words.take(order, axis=0), labels[order]
    return chosen
