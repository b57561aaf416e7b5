"""Pawlak's approximations of a set of rows, and the dependency of the class on attributes.

[x]_B is the block of rows that equal row x on every attribute in B. `attributes` gives B as
0-based columns, and is all of them by default. Sets of rows are boolean masks.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from roughdx.methods.rough.table import decision_table


def lower_approximation(
    X: ArrayLike, concept: ArrayLike, attributes: Iterable[int] | None = None
) -> np.ndarray:
    """Return the rows certainly in the concept C: {x : [x]_B ⊆ C}.

    >>> lower_approximation([[0], [1], [1], [2]], [True, True, False, False]).tolist()
    [True, False, False, False]
    """
    members = _members(concept)
    return members & positive_region(X, members, attributes)


def upper_approximation(
    X: ArrayLike, concept: ArrayLike, attributes: Iterable[int] | None = None
) -> np.ndarray:
    """Return the rows possibly in the concept C: {x : [x]_B ∩ C ≠ ∅}.

    >>> upper_approximation([[0], [1], [1], [2]], [True, True, False, False]).tolist()
    [True, True, True, False]
    """
    return ~lower_approximation(X, ~_members(concept), attributes)


def positive_region(
    X: ArrayLike, y: ArrayLike, attributes: Iterable[int] | None = None
) -> np.ndarray:
    """Return the rows whose class is certain: POS(B) = {x : [x]_B ⊆ the class of x}.

    >>> positive_region([[0], [1], [1], [2]], ["ill", "ill", "well", "well"]).tolist()
    [True, False, False, True]
    """
    return decision_table(X, y).positive(attributes)


def dependency(X: ArrayLike, y: ArrayLike, attributes: Iterable[int] | None = None) -> float:
    """Return the share of all rows U whose class is certain: γ(B) = |POS(B)| / |U|.

    >>> X, y = [[0, 0], [1, 0], [1, 1], [2, 0]], ["ill", "ill", "well", "well"]
    >>> dependency(X, y), dependency(X, y, [0])
    (1.0, 0.5)
    """
    return float(positive_region(X, y, attributes).mean())


def _members(concept: ArrayLike) -> np.ndarray:
    members = np.asarray(concept)
    if members.dtype != bool:
        raise ValueError("concept must be a boolean mask of the rows, such as y == label")
    return members
