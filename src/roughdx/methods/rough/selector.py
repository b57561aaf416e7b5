"""A scikit-learn feature selector that keeps the columns of a reduct."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from roughdx.methods.folds import group_codes
from roughdx.methods.rough.approximate import approximate_reduct
from roughdx.methods.rough.approximations import dependency
from roughdx.methods.rough.discretise import cut_points, discretise
from roughdx.methods.rough.entropy_cuts import CANDIDATE_BINS
from roughdx.methods.rough.genetic_reduct import Fitness, genetic_reduct
from roughdx.methods.rough.reducts import greedy_reduct


class ReductSelector(SelectorMixin, BaseEstimator):
    """Bin the training rows, find a reduct, and keep its columns with their original values.

    The reduct is empty when there is one class, or when no binned row has a certain class.
    A model cannot be fitted to no columns, so all are kept then; `reduct_` stays empty.

    Parameters
    ----------
    discretisation : "equal_width", "equal_frequency", "entropy" (placed by the classes) or "none"
    bins : the most bins a column may have
    search : "genetic" and "greedy" give an exact reduct, which keeps whatever tells rows apart. In
        a
        noisy table that is often noise. "approximate" keeps what predicts in resampled halves of
        the rows, with a tolerance that it chooses there; use it with "entropy" for real tables
    population, generations : the size of the genetic search
    categorical : 0-based columns in which every distinct value is its own bin
    random_state : a seed or a NumPy generator for the search

    Attributes
    ----------
    reduct_ : the reduct, as ascending 0-based columns
    dependency_ : its dependency γ on the binned training rows, which for an exact reduct is that of
        all
    tolerance_ : for an approximate reduct, the least gain of entropy that was worth a cut
    cuts_ : each column's cuts

    References
    ----------
    Abstract of a Chinese thesis on diagnosing breast cancer with an RS-GA-BP model (rough set,
    genetic algorithm, BP neural network). Our copy names no author, title or year.

    Examples
    --------
    >>> X, y = [[1.0, 0.2], [9.0, 0.1], [1.5, 7.9], [9.5, 8.3]], ["well", "well", "ill", "ill"]
    >>> ReductSelector(random_state=0).fit(X, y).get_support().tolist()
    [False, True]
    """

    def __init__(
        self,
        discretisation: str = "equal_width",
        bins: int = 4,
        search: str = "genetic",
        population: int = 30,
        generations: int = 40,
        categorical: Sequence[int] = (),
        random_state: Any = None,
    ) -> None:
        self.discretisation = discretisation
        self.bins = bins
        self.search = search
        self.population = population
        self.generations = generations
        self.categorical = categorical
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Learn the cuts and the reduct from these rows alone. Resampling keeps `groups` whole."""
        if self.search not in ("genetic", "greedy", "approximate"):
            raise ValueError(f"search must be genetic, greedy or approximate, not {self.search!r}")
        X, y = validate_data(self, X, y)
        check_classification_targets(y)
        self.cuts_ = cut_points(X, self.discretisation, self.bins, self.categorical, y)
        # With the narrowest signed type, a long table's codes take a quarter of the memory.
        codes = discretise(X, self.cuts_, np.min_scalar_type(-1 - max(map(len, self.cuts_))))
        if self.search == "approximate":
            offered = codes
            if self.discretisation in ("entropy", "none"):  # Each half places its own cuts.
                offered = discretise(
                    X, cut_points(X, "equal_frequency", CANDIDATE_BINS, self.categorical)
                )
            labels, rng = (
                np.unique(y, return_inverse=True)[1],
                np.random.default_rng(self.random_state),
            )
            approximation = approximate_reduct(
                offered, labels, group_codes(groups, len(labels)), self.categorical, rng
            )
            self.reduct_, self.tolerance_ = approximation.attributes, approximation.tolerance
        elif self.search == "greedy":
            self.reduct_ = greedy_reduct(codes, y)
        else:
            self.reduct_ = genetic_reduct(
                codes,
                y,
                Fitness(),
                population=self.population,
                generations=self.generations,
                rng=np.random.default_rng(self.random_state),
            ).attributes
        # Packing the kept columns alone is quicker.
        self.dependency_ = dependency(codes.T[self._get_support_mask()].T, y)
        return self

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self, "reduct_")
        support = np.full(self.n_features_in_, not self.reduct_)
        support[list(self.reduct_)] = True
        return support

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
