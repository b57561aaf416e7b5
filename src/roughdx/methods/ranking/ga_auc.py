"""A linear score whose area under the ROC curve a genetic algorithm maximises."""

from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from roughdx.internals import Interval
from roughdx.methods.genetic import Evolution, Reals, evolve
from roughdx.methods.numerics.blocks import row_blocks
from roughdx.methods.numerics.linear import product
from roughdx.methods.numerics.platt import fit_sigmoids, memberships, probabilities
from roughdx.methods.numerics.scale import learn_scale
from roughdx.methods.ranking.auc import aucs_in_place
from roughdx.methods.validation import prediction_data, training_data


class GAAUCClassifier(ClassifierMixin, BaseEstimator):
    """A weighted sum of standardised inputs, with the weights of highest training AUC a GA finds.

    Platt's sigmoid is then fitted to the training scores, and the threshold is where it passes
    one half. More than two classes have one score each, against the rest.

    Parameters
    ----------
    population, generations : the size and the length of the genetic search.
    crossover : the chance that a child has two parents.
    mutation : the share of genes that change.
    elite : how many of the best chromosomes survive unchanged.
    random_state : a seed, or a NumPy `RandomState`.

    Attributes
    ----------
    coef_ : the weights of `(X - mean_) / scale_`, one row for each score.
    auc_ : the training AUC of `coef_`, averaged over the scores.
    sigmoids_ : the slope and offset that turn each score into log odds.

    References
    ----------
    Abstract of a thesis on ranking principal components by their relation to the class, from
    Taiwan's national thesis system (臺灣博碩士論文加值系統). Our copy names no author, title or
    year.

    Examples
    --------
    >>> X, y = [[0, 1], [2, 3], [1, 0], [3, 2]], ["above", "above", "below", "below"]
    >>> model = GAAUCClassifier(random_state=0).fit(X, y)
    >>> model.auc_, model.predict([[0, 3], [3, 0]]).tolist()
    (1.0, ['above', 'below'])
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "population": [Interval(Integral, 2, None, closed="left")],
        "generations": [Interval(Integral, 0, None, closed="left")],
        "crossover": [Interval(Real, 0, 1, closed="both")],
        "mutation": [Interval(Real, 0, 1, closed="both")],
        "elite": [Interval(Integral, 1, None, closed="left")],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        population: int = 50,
        generations: int = 100,
        crossover: float = 0.9,
        mutation: float = 0.02,
        elite: int = 1,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.population = population
        self.generations = generations
        self.crossover = crossover
        self.mutation = mutation
        self.elite = elite
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        table, codes = training_data(self, X, y)
        self.mean_, self.scale_ = learn_scale(table)
        members = memberships(codes, len(self.classes_))
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        evolutions = [self._evolve(table, member, rng) for member in members]
        self.coef_ = np.array([each.best for each in evolutions], dtype=float)
        self.coef_[:, np.isinf(self.scale_)] = 0
        self.auc_ = float(np.mean([-each.cost for each in evolutions]))
        self.sigmoids_ = fit_sigmoids(self._scores(table), members)
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "coef_")
        table = prediction_data(self, X)
        return probabilities(self._scores(table), self.sigmoids_)

    def predict(self, X: ArrayLike) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _standardise(self, table: np.ndarray) -> np.ndarray:
        """Return one row for each input, so that sums are vectorised across cases."""
        return ((table - self.mean_) / self.scale_).T

    def _scores(self, table: np.ndarray) -> np.ndarray:
        blocks = (self._standardise(table[rows]) for rows in row_blocks(table))
        return np.hstack([product(self.coef_, inputs) for inputs in blocks])

    def _gather(self, table: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        """Return `_standardise(table[chosen])` in C order."""
        cases = np.flatnonzero(chosen)
        inputs = np.empty((table.shape[1], len(cases)))
        for rows in row_blocks(inputs.T, 64):
            inputs[:, rows] = self._standardise(table[cases[rows]])
        return inputs

    def _evolve(self, table: np.ndarray, member: np.ndarray, rng: np.random.Generator) -> Evolution:
        inside, outside = self._gather(table, member), self._gather(table, ~member)
        # Fresh memory for every generation's scores would cost more than computing them.
        high, low = (np.empty((self.population, side.shape[1])) for side in (inside, outside))

        def cost(weights: np.ndarray) -> np.ndarray:
            count = len(weights)
            return -aucs_in_place(
                product(weights, inside, high[:count]), product(weights, outside, low[:count])
            )

        return evolve(
            Reals(table.shape[1], limit=1.0),  # AUC ignores their size, so it would drift.
            cost,
            population=self.population,
            generations=self.generations,
            rng=rng,
            crossover=self.crossover,
            mutation=self.mutation,
            elite=self.elite,
        )
