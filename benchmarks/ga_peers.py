"""The GA start in DEAP and in PyGAD, with the operators of `roughdx.methods.genetic.evolve`.

Those are tournaments of three, blend crossover (BLX-0.5) for nine pairs in ten, a uniform step in
(-0.5, 0.5) for 2% of the genes, and one elite. Each function returns its best chromosome.
"""

import random
from typing import Any

import numpy as np
import pygad
from deap import base, creator, tools

HIDDEN, POPULATION, GENERATIONS = 10, 50, 100
_CROSSOVER, _MUTATION = 0.9, 0.02

creator.create("Error", base.Fitness, weights=(-1.0,))
creator.create("Individual", list, fitness=creator.Error)


class Network:
    """The squared error in NumPy, in single precision as in roughdx, and with its weight order."""

    def __init__(self, X: np.ndarray, y: np.ndarray) -> None:
        self.inputs = np.ascontiguousarray(np.vstack([np.ones(len(X)), X.T]), np.float32)
        # A logistic output is (1 + tanh(net / 2)) / 2, and NumPy's tanh is quick.
        self.signs = (2 * y - 1).astype(np.float32)
        self.top = HIDDEN * len(self.inputs)
        self.genes = self.top + HIDDEN + 1

    def error(self, chromosome: Any) -> float:
        weights = np.asarray(chromosome, np.float32)
        hidden = np.tanh(weights[: self.top].reshape(HIDDEN, -1) @ self.inputs)
        miss = np.tanh(0.5 * (weights[self.top + 1 :] @ hidden + weights[self.top])) - self.signs
        return float(miss @ miss) / (4 * len(miss))

    def errors(self, chromosomes: Any) -> np.ndarray:
        weights = np.asarray(chromosomes, np.float32)
        hidden = weights[:, : self.top].reshape(len(weights), HIDDEN, -1) @ self.inputs
        np.tanh(hidden, out=hidden)
        net = (weights[:, None, self.top + 1 :] @ hidden)[:, 0] + weights[:, [self.top]]
        miss = np.tanh(0.5 * net) - self.signs
        return np.einsum("ij,ij->i", miss, miss) / (4 * miss.shape[1])


def with_deap(network: Network, seed: int, at_once: bool, deep_copy: bool = False) -> np.ndarray:
    random.seed(seed)
    # DEAP's own way to clone is a deep copy, which takes most of its time.
    clone = base.Toolbox().clone if deep_copy else creator.Individual

    def score(individuals: list[Any]) -> None:
        errors = (
            network.errors(individuals).tolist() if at_once else map(network.error, individuals)
        )
        for individual, error in zip(individuals, errors, strict=True):
            individual.fitness.values = (error,)

    population = [
        creator.Individual(random.uniform(-1, 1) for _ in range(network.genes))
        for _ in range(POPULATION)
    ]
    score(population)
    for _ in range(GENERATIONS):
        children = list(map(clone, tools.selTournament(population, POPULATION - 1, 3)))
        for mother, father in zip(children[::2], children[1::2], strict=False):
            if random.random() < _CROSSOVER:
                tools.cxBlend(mother, father, 0.5)
        # DEAP has no uniform step. Drawing the spots is quicker than its toss for every gene.
        for _ in range(round(_MUTATION * len(children) * network.genes)):
            random.choice(children)[random.randrange(network.genes)] += random.random() - 0.5
        score(children)
        population = tools.selBest(population, 1) + children
    return np.array(tools.selBest(population, 1)[0])


def with_pygad(network: Network, seed: int, at_once: bool) -> np.ndarray:
    rng = np.random.default_rng(seed)

    def blend(parents: np.ndarray, shape: tuple[int, int], _: Any) -> np.ndarray:
        """PyGAD has no blend crossover, and takes one as a function."""
        mothers, fathers = parents[: shape[0]], parents[1 : shape[0] + 1]
        crossed = rng.random((shape[0], 1)) < _CROSSOVER
        return mothers + crossed * rng.uniform(-0.5, 1.5, shape) * (fathers - mothers)

    score = network.errors if at_once else network.error
    search = pygad.GA(
        num_generations=GENERATIONS,
        sol_per_pop=POPULATION,
        num_parents_mating=POPULATION,
        num_genes=network.genes,
        init_range_low=-1,
        init_range_high=1,
        fitness_func=lambda _, chromosomes, __: -score(chromosomes),
        fitness_batch_size=POPULATION if at_once else None,
        parent_selection_type="tournament",
        K_tournament=3,
        keep_elitism=1,
        crossover_type=blend,
        mutation_num_genes=round(_MUTATION * network.genes),
        random_mutation_min_val=-0.5,
        random_mutation_max_val=0.5,
        random_seed=seed,
        suppress_warnings=True,
    )
    search.run()
    return search.best_solution(search.last_generation_fitness)[0]
