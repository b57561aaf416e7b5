"""The GA-BP network: a genetic algorithm picks the weights that backpropagation starts from."""

from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np

from roughdx.internals import Interval
from roughdx.methods.genetic import Reals, evolve
from roughdx.methods.networks.backprop import BPClassifier
from roughdx.methods.networks.calibrated.committee import InnerFolds, Member
from roughdx.methods.networks.calibrated.kernels import Wiring
from roughdx.methods.networks.forward import count_weights, population_errors
from roughdx.methods.networks.tiles import make_batch, make_nodes

# A start needs no more rows than this.
_MOST_ROWS = 5_000


class GABPClassifier(BPClassifier):
    """A `BPClassifier` that starts from the fittest weights and thresholds a GA finds.

    The GA is real-coded and elitist, and minimises the squared training error. The calibrated
    trainer also trains from a random start, and keeps whichever network ends with the lower
    objective, so there the GA start cannot hurt it.

    Parameters
    ----------
    hidden : the number of hidden nodes.
    population, generations : the size and the length of the genetic search.
    crossover : the chance that a child has two parents.
    mutation : the share of genes that change.
    elite : how many of the best chromosomes survive unchanged.
    epochs, learning_rate, momentum, weight_decay, trainer : as for `BPClassifier`.
    random_state : a seed, or a NumPy `RandomState`.

    Attributes
    ----------
    ga_curve_ : the lowest error in the first population and after each generation. It ends
        where `loss_curve_` begins, to single precision.

    References
    ----------
    Abstract of a Chinese thesis on diagnosing breast cancer with an RS-GA-BP model (rough set,
    genetic algorithm, BP neural network). Our copy names no author, title or year.

    Examples
    --------
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    >>> GABPClassifier(epochs=0, random_state=0).fit(X, y).predict(X).tolist()
    [0, 1, 1, 0]
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **BPClassifier._parameter_constraints,
        "population": [Interval(Integral, 2, None, closed="left")],
        "generations": [Interval(Integral, 0, None, closed="left")],
        "crossover": [Interval(Real, 0, 1, closed="both")],
        "mutation": [Interval(Real, 0, 1, closed="both")],
        "elite": [Interval(Integral, 1, None, closed="left")],
    }

    def __init__(
        self,
        hidden: int = 10,
        population: int = 50,
        generations: int = 100,
        crossover: float = 0.9,
        mutation: float = 0.02,
        elite: int = 1,
        epochs: int | None = None,
        learning_rate: float | None = None,
        momentum: float | None = None,
        weight_decay: float | None = None,
        trainer: str | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        super().__init__(
            hidden, epochs, learning_rate, momentum, weight_decay, trainer, random_state
        )
        self.population = population
        self.generations = generations
        self.crossover = crossover
        self.mutation = mutation
        self.elite = elite

    def _design(
        self, table: np.ndarray, targets: np.ndarray, groups: np.ndarray, rng: np.random.Generator
    ) -> Wiring:
        inputs, width = self._inputs(table)[:: 1 + len(table) // _MOST_ROWS], self.robust_.width
        self.mean_, self.scale_ = np.zeros(width), np.ones(width)
        self.n_weights_ = count_weights(width, self.n_hidden_, self.n_outputs_)
        # A stream of its own, so that the folds and the random starts are those of a plain network.
        start_weights, passes = self._start(
            inputs, targets[:: 1 + len(table) // _MOST_ROWS], rng.spawn(1)[0]
        )
        self.work_ += passes * self.n_weights_ * len(inputs)
        hidden, top = np.split(start_weights, [self.n_hidden_ * (width + 1)])
        self.start_ = np.r_[
            hidden, np.pad(top.reshape(self.n_outputs_, -1), [(0, 0), (0, width)]).ravel()
        ]
        return super()._design(table, targets, groups, rng)

    def _rework(self, folds: InnerFolds, member: Member) -> Member:
        rival = folds.train(member.wiring, self.start_, member.penalty, member.fold)
        return min(member, rival, key=lambda member: member.value)

    def _start(
        self, table: np.ndarray, targets: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, int]:
        # Single precision is enough to rank chromosomes, and twice as fast.
        batch = make_batch(table, targets, np.float32, self._standardise)
        nodes = make_nodes(self.n_hidden_, self.n_outputs_, np.float32)
        evolution = evolve(
            Reals(self.n_weights_),
            lambda chromosomes: population_errors(chromosomes, batch, nodes),
            population=self.population,
            generations=self.generations,
            rng=rng,
            crossover=self.crossover,
            mutation=self.mutation,
            elite=self.elite,
        )
        self.ga_curve_ = evolution.history
        scored = self.population + self.generations * (self.population - self.elite)
        return evolution.best.astype(np.float64), int(scored)
