"""One elitist genetic algorithm. The caller brings the encoding and the cost."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from roughdx.methods.compiled import kernel


class Encoding(Protocol):
    """How chromosomes, the rows of a 2-D array, are made and changed."""

    def sample(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Return `count` random chromosomes."""

    def breed(
        self,
        chromosomes: np.ndarray,
        parents: np.ndarray,
        mutation: float,
        rng: np.random.Generator,
    ) -> np.ndarray:
        """Return a mutated child for each mother and father, whose places are the two rows."""


def _spots(genes: int, mutation: float, rng: np.random.Generator) -> np.ndarray:
    """Draw the genes that mutate, as indices into the flattened population."""
    return (rng.random(int(mutation * genes + rng.random())) * genes).astype(np.intp)


@dataclass(frozen=True)
class Bits:
    """Binary strings, with uniform crossover and bit flips."""

    length: int

    def sample(self, count: int, rng: np.random.Generator) -> np.ndarray:
        return rng.integers(0, 2, (count, self.length), dtype=bool)

    def breed(
        self,
        chromosomes: np.ndarray,
        parents: np.ndarray,
        mutation: float,
        rng: np.random.Generator,
    ) -> np.ndarray:
        mothers, fathers = chromosomes.take(parents, axis=0)
        from_mother = self.sample(len(mothers), rng)
        children = (mothers & from_mother) | (fathers & ~from_mother)
        spots = _spots(children.size, mutation, rng)
        children.put(spots, ~children.take(spots))
        return children


@dataclass(frozen=True)
class Reals:
    """Single-precision genes that start in (-1, 1), with blend crossover (BLX-0.5).

    Only uniform draws are used: they need no library function that could differ between CPUs.
    Crossover holds a gene within `limit` of zero.
    """

    length: int
    limit: float = np.inf

    def sample(self, count: int, rng: np.random.Generator) -> np.ndarray:
        return 2 * rng.random((count, self.length), dtype=np.float32) - 1

    def breed(
        self,
        chromosomes: np.ndarray,
        parents: np.ndarray,
        mutation: float,
        rng: np.random.Generator,
    ) -> np.ndarray:
        children = np.empty((parents.shape[1], self.length), np.float32)
        # A byte a gene gives 256 even steps across (-0.5, 1.5), for a quarter of the random bits.
        noise = rng.bit_generator.random_raw(children.size // 8 + 1).view(np.uint8)
        spots = _spots(children.size, mutation, rng)
        nudges = rng.random(len(spots), dtype=np.float32)
        _blend(chromosomes, parents, noise, self.limit, spots, nudges, children)
        return children


@kernel
def _blend(
    chromosomes: np.ndarray,
    parents: np.ndarray,
    noise: np.ndarray,
    limit: float,
    spots: np.ndarray,
    nudges: np.ndarray,
    children: np.ndarray,
) -> None:
    length, most = children.shape[1], np.float32(limit)
    for child in range(len(children)):
        mother, father = chromosomes[parents[0, child]], chromosomes[parents[1, child]]
        child_genes, luck = children[child], noise[child * length :]
        for at in range(length):
            share = (np.float32(luck[at]) - np.float32(63.5)) * np.float32(1 / 128)
            child_genes[at] = min(max(share * (father[at] - mother[at]) + mother[at], -most), most)
    genes = children.reshape(-1)
    # In two passes, so that a gene that is drawn twice mutates once.
    for at in range(len(spots)):
        nudges[at] = genes[spots[at]] + (nudges[at] - np.float32(0.5))
    for at in range(len(spots)):
        genes[spots[at]] = nudges[at]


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
        children = encoding.breed(chromosomes, ranking.take(next(matings)), mutation, rng)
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
