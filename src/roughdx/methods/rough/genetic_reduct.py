"""Search for a reduct with a genetic algorithm: one bit for each attribute."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from roughdx.methods.genetic import Bits, evolve
from roughdx.methods.rough.buckets import tallies
from roughdx.methods.rough.reducts import reduct_from
from roughdx.methods.rough.table import DecisionTable, decision_table


@dataclass(frozen=True)
class Fitness:
    """The weights in the fitness of a subset B of all m attributes A:

        length · (m − |B|) / m + coverage · C(B) + dependency · γ(B) − penalty · [γ(B) < γ(A)]

    C(B) is the share that B discerns of the opposite-class pairs that A discerns. The bound is
    γ(A), not 1, because binned tables are inconsistent. While `penalty` is at least `length`,
    no saving in attributes pays for a smaller positive region.
    """

    length: float = 1.0
    coverage: float = 1.0
    dependency: float = 1.0
    penalty: float = 1.0

    def __post_init__(self) -> None:
        for name, weight in vars(self).items():
            if not (isinstance(weight, Real) and 0 <= float(weight) < math.inf):
                raise ValueError(f"{name} must be a finite weight of at least 0, not {weight!r}")


@dataclass(frozen=True)
class Subset:
    """0-based attributes, their fitness, and the search's best at the start and by generation."""

    attributes: tuple[int, ...]
    fitness: float
    history: np.ndarray


def fittest_subset(
    X: ArrayLike,
    y: ArrayLike,
    fitness: Fitness,
    *,
    population: int,
    generations: int,
    rng: np.random.Generator,
) -> Subset:
    """Return the fittest subset that the search met, whether or not it is a reduct."""
    return _search(_Scorer(decision_table(X, y), fitness), population, generations, rng)


def genetic_reduct(
    X: ArrayLike,
    y: ArrayLike,
    fitness: Fitness,
    *,
    population: int,
    generations: int,
    rng: np.random.Generator,
) -> Subset:
    """Return the fittest subset, completed and pruned into a true reduct.

    `fitness` is the reduct's. `history` ends before the repair, so its last value can differ.

    >>> genetic_reduct([[0, 0, 0], [1, 0, 1], [0, 1, 1]], ["well", "ill", "ill"], Fitness(),
    ...                population=10, generations=5, rng=np.random.default_rng(0)).attributes
    (2,)
    """
    table = decision_table(X, y)
    scorer = _Scorer(table, fitness)
    fittest = _search(scorer, population, generations, rng)
    reduct = reduct_from(table.consistent(), fittest.attributes)
    return Subset(reduct, float(scorer(table.flags(reduct)[None])[0]), fittest.history)


class _Scorer:
    """The fitness of each row of bits, memoised because a population soon repeats itself."""

    def __init__(self, table: DecisionTable, weights: Fitness) -> None:
        self.table = table.by_class()
        self.weights = weights
        self.known: dict[bytes, float] = {}
        extremes = np.array([table.flags(None), table.flags(())])
        (self.most_positive, self.fewest_pairs), (_, all_pairs) = self._tally(extremes).tolist()
        self.discernible = all_pairs - self.fewest_pairs

    def __call__(self, subsets: np.ndarray) -> np.ndarray:
        keys = [subset.tobytes() for subset in subsets]
        new = {key: index for index, key in enumerate(keys) if key not in self.known}
        if new:
            counts = self._tally(subsets[list(new.values())]).tolist()
            for key, (positive, pairs) in zip(new, counts, strict=True):
                self.known[key] = self._fitness(key.count(0) / len(key), positive, pairs)
        return np.array([self.known[key] for key in keys])

    def _tally(self, subsets: np.ndarray) -> np.ndarray:
        table = self.table
        return tallies(subsets, table.words, table.labels, table.word, table.shift, table.field)

    def _fitness(self, share_dropped: float, positive: int, pairs: int) -> float:
        share_missed = (pairs - self.fewest_pairs) / max(self.discernible, 1)
        return (
            self.weights.length * share_dropped
            + self.weights.coverage * (1 - share_missed)
            + self.weights.dependency * positive / len(self.table.labels)
            - self.weights.penalty * (positive < self.most_positive)
        )


def _search(scorer: _Scorer, population: int, generations: int, rng: np.random.Generator) -> Subset:
    for name, value, least in (("population", population, 2), ("generations", generations, 0)):
        if not (isinstance(value, Integral) and value >= least):
            raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")
    count = len(scorer.table.attributes)
    evolution = evolve(
        Bits(count),
        lambda subsets: -scorer(subsets),
        population=population,
        generations=generations,
        rng=rng,
        mutation=1 / count,  # The usual rate: one flip a child, however wide the table.
    )
    return Subset(
        tuple(np.flatnonzero(evolution.best).tolist()), -evolution.cost, -evolution.history
    )
