"""One elitist genetic algorithm. The caller brings the encoding and the cost."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np


class Encoding(Protocol):
    """How chromosomes, the rows of a 2-D array, are made and changed."""

    def sample(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Return `count` random chromosomes."""

    def cross(
        self, mothers: np.ndarray, fathers: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """Return one child for each pair of parents."""

    def redraw(self, genes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Return mutated values for a flat array of genes."""


@dataclass(frozen=True)
class Bits:
    """Binary strings, with uniform crossover and bit flips."""

    length: int

    def sample(self, count: int, rng: np.random.Generator) -> np.ndarray:
        return rng.integers(0, 2, (count, self.length), dtype=bool)

    def cross(
        self, mothers: np.ndarray, fathers: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        from_mother = self.sample(len(mothers), rng)
        return (mothers & from_mother) | (fathers & ~from_mother)

    def redraw(self, genes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return ~genes


@dataclass(frozen=True)
class Reals:
    """Single-precision genes that start in (-1, 1), with blend crossover (BLX-0.5).

    Only uniform draws are used: they need no library function that could differ between CPUs.
    """

    length: int

    def sample(self, count: int, rng: np.random.Generator) -> np.ndarray:
        return 2 * rng.random((count, self.length), dtype=np.float32) - 1

    def cross(
        self, mothers: np.ndarray, fathers: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        blend = 2 * rng.random(mothers.shape, dtype=np.float32) - 0.5
        return mothers + blend * (fathers - mothers)

    def redraw(self, genes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return genes + (rng.random(len(genes), dtype=np.float32) - 0.5)


@dataclass(frozen=True)
class Evolution:
    """The best chromosome ever seen, its cost, and the best cost after each generation."""

    best: np.ndarray
    cost: float
    history: np.ndarray


def evolve(
    encoding: Encoding,
    cost: Callable[[np.ndarray], np.ndarray],
    *,
    population: int,
    generations: int,
    rng: np.random.Generator,
    crossover: float = 0.9,
    mutation: float = 0.02,
    elite: int = 1,
) -> Evolution:
    """Minimise `cost`, which scores a whole population at once.

    Parents win tournaments of three. `crossover` is the chance that a child has two parents and
    `mutation` the share of genes that change. The `elite` best survive unchanged.

    >>> found = evolve(Bits(8), lambda p: p.sum(axis=1), population=20, generations=30,
    ...                rng=np.random.default_rng(0))
    >>> found.cost
    0.0
    """
    if not 1 <= elite < population:
        raise ValueError(f"elite must be at least 1 and below population, not {elite}")
    chromosomes = encoding.sample(population, rng)
    costs = np.asarray(cost(chromosomes), dtype=float)
    history = [costs.min()]
    births = population - elite
    for _ in range(generations):
        ranking = costs.argsort(kind="stable")
        # The winner of a tournament is the entrant with the lowest rank.
        draws = rng.random((7, births))
        ranks = (draws[:6].reshape(3, 2, births).min(axis=0) * population).astype(np.intp)
        mothers, fathers = ranking[ranks]
        fathers = np.where(draws[6] < crossover, fathers, mothers)
        children = encoding.cross(chromosomes[mothers], chromosomes[fathers], rng)
        genes = children.reshape(-1)
        spots = (rng.random(int(mutation * len(genes) + rng.random())) * len(genes)).astype(np.intp)
        genes[spots] = encoding.redraw(genes[spots], rng)
        survivors = ranking[:elite]
        chromosomes = np.concatenate([chromosomes[survivors], children])
        costs = np.concatenate([costs[survivors], cost(children)])
        history.append(costs.min())
    best = int(costs.argmin())
    return Evolution(chromosomes[best], float(costs[best]), np.array(history))
