"""One elitist genetic algorithm. The caller brings the encoding and the cost."""

from collections.abc import Callable, Iterator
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
        # A byte a gene gives 256 even steps across (-0.5, 1.5), for a quarter of the random bits.
        noise = rng.bit_generator.random_raw(mothers.size // 8 + 1).view(np.uint8)
        children = noise[: mothers.size].reshape(mothers.shape).astype(np.float32)
        children -= 63.5
        children *= 1 / 128
        children *= fathers - mothers
        children += mothers
        return children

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
    costs = np.array(cost(chromosomes), dtype=float)
    ranking = costs.argsort(kind="stable")
    history = [costs[ranking[0]]]
    matings = _matings(population, population - elite, crossover, rng)
    for _ in range(generations):
        parents = chromosomes.take(ranking.take(next(matings)), axis=0)
        children = encoding.cross(parents[0], parents[1], rng)
        draws = rng.random(int(mutation * children.size + rng.random()))
        spots = (draws * children.size).astype(np.intp)
        children.put(spots, encoding.redraw(children.take(spots), rng))
        survivors = ranking[:elite]
        chromosomes = np.concatenate([chromosomes.take(survivors, axis=0), children])
        costs = np.concatenate([costs[survivors], cost(children)])
        ranking = costs.argsort(kind="stable")
        history.append(costs[ranking[0]])
    return Evolution(chromosomes[ranking[0]], float(history[-1]), np.array(history))


def _matings(
    population: int, births: int, crossover: float, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """Yield, for each generation, the ranks of its mothers and of its fathers.

    A tournament goes to the entrant of lowest rank, so it can be held before any cost is known.
    Holding many generations' at once saves NumPy's overhead per call.
    """
    while True:
        draws = rng.random((7, 25, births))
        winners = draws[:6].reshape(3, 2, -1, births).min(axis=0)
        mothers, fathers = (winners * population).astype(np.intp)
        yield from np.stack([mothers, np.where(draws[6] < crossover, fathers, mothers)], axis=1)
