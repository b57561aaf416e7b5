"""The binary-coded GA-BP network: the GA picks the hidden layer's size as well as the weights."""

import math
from numbers import Integral
from typing import Any, ClassVar

import numpy as np

from roughdx.internals import Interval
from roughdx.methods.genetic import Bits, evolve
from roughdx.methods.networks.chromosome import MAX_BITS, chromosome_errors, decode, make_layout
from roughdx.methods.networks.ga_bp import GABPClassifier
from roughdx.methods.networks.tiles import make_batch, make_nodes


class BinaryGABPClassifier(GABPClassifier):
    """A `GABPClassifier` whose chromosome is a bit string, after Li Hongjin (2015).

    The string decodes to between 1 and `hidden` hidden nodes, and to weights and thresholds in
    (-1, 1) of `bits` bits each. The lower the squared training error, the fitter it is. `trainer`
    then finishes the fittest network. `mutation` is the share of weights that have a bit flipped.

    Parameters
    ----------
    hidden : the most hidden nodes that the GA may pick.
    bits : the bits of each weight.
    population, generations : the size and the length of the genetic search.
    crossover : the chance that a child has two parents.
    mutation : the share of genes that change.
    elite : how many of the best chromosomes survive unchanged.
    epochs, learning_rate, momentum, weight_decay, trainer : as for `BPClassifier`.
    random_state : a seed, or a NumPy `RandomState`.

    Attributes
    ----------
    n_hidden_, n_weights_ : the size of the network that the GA chose.

    References
    ----------
    Li Hongjin (2015). "遗传算法优化BP神经网络的专家自动诊断模型" (An automatic expert diagnosis
    model from a BP network optimised by a genetic algorithm). Article 1674-098X(2015)01(a)-0005-03.

    Examples
    --------
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    >>> BinaryGABPClassifier(weight_decay=0, random_state=0).fit(X, y).predict(X).tolist()
    [0, 1, 1, 0]
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **GABPClassifier._parameter_constraints,
        "bits": [Interval(Integral, 1, MAX_BITS, closed="both")],
    }

    def __init__(
        self,
        hidden: int = 10,
        bits: int = 8,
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
            hidden,
            population,
            generations,
            crossover,
            mutation,
            elite,
            epochs,
            learning_rate,
            momentum,
            weight_decay,
            trainer,
            random_state,
        )
        self.bits = bits

    def _start(
        self, table: np.ndarray, targets: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, int]:
        layout = make_layout(table.shape[1], self.n_hidden_, self.n_outputs_, int(self.bits))
        batch = make_batch(table, targets, np.float32, self._standardise)
        nodes = make_nodes(self.n_hidden_, self.n_outputs_, np.float32)
        visits = []

        def cost(chromosomes: np.ndarray) -> np.ndarray:
            errors, visited = chromosome_errors(chromosomes, layout, batch, nodes)
            visits.append(visited)
            return errors

        evolution = evolve(
            Bits(layout.length),
            cost,
            population=self.population,
            generations=self.generations,
            rng=rng,
            crossover=self.crossover,
            # To `evolve`, every bit is a gene.
            mutation=self.mutation / layout.bits,
            elite=self.elite,
        )
        self.ga_curve_ = evolution.history
        self.n_hidden_, weights = decode(evolution.best, layout)
        self.n_weights_ = len(weights)
        # The GA scored networks of many sizes; count that in passes of the chosen one.
        return weights.astype(np.float64), math.ceil(sum(visits) / self.n_weights_)
