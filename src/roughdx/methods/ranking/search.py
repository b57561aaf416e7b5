"""Grow a subset of principal components in rank order, and keep the most accurate."""

from collections.abc import Iterable, Iterator
from copy import copy
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted

from roughdx.internals import HasMethods, Interval, StrOptions
from roughdx.methods.numerics.linear import product
from roughdx.methods.numerics.scale import learn_scale
from roughdx.methods.ranking.components import RANKINGS, merits, principal_axes
from roughdx.methods.validation import prediction_data, training_data

# A fitted classifier and its training accuracy, by the components that it was given.
_Fits = dict[frozenset[int], tuple[Any, float]]


class RankedPCAClassifier(ClassifierMixin, BaseEstimator):
    """Rank the principal components, and classify with the first few.

    `classifier` is fitted to the best component, the best two, and so on up to `components`. The
    subset of highest training accuracy is kept, and the smallest on a tie.

    A subset's scores are divided by one number, so that their variances average 1. That suits an
    RBF kernel with gamma = 1 / inputs and, unlike whitening, does not magnify faint components.

    Parameters
    ----------
    classifier : any scikit-learn classifier with `predict_proba`.
    ranking : "variance", "r2", "auc" or "fisher".
    components : the size of the largest subset.

    Attributes
    ----------
    axes_ : the components as rows, by falling variance. Their 0-based indices name them below.
    merits_ : the merit of each component.
    order_ : every component, best first.
    subset_ : the start of `order_` that is kept.
    training_accuracy_, classifiers_ : one for each subset size, from 1 up.

    References
    ----------
    Abstract of a thesis on ranking principal components by their relation to the class, from
    Taiwan's national thesis system (臺灣博碩士論文加值系統). Our copy names no author, title or
    year.

    Examples
    --------
    >>> from sklearn.naive_bayes import GaussianNB
    >>> X, y = [[0, 1], [4, 6], [8, 9], [1, 0], [6, 4], [9, 8]], [0, 0, 0, 1, 1, 1]
    >>> RankedPCAClassifier(GaussianNB()).fit(X, y).subset_.tolist()
    [1]
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "classifier": [HasMethods(["fit", "predict", "predict_proba"])],
        "ranking": [StrOptions(set(RANKINGS))],
        "components": [Interval(Integral, 1, None, closed="left")],
    }

    def __init__(self, classifier: Any, ranking: str = "fisher", components: int = 30) -> None:
        self.classifier = classifier
        self.ranking = ranking
        self.components = components

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        return self._search(*self._decompose(X, y), fits={})

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        scores, size = self._scores(X), len(self.subset_)
        return self.classifiers_[size - 1].predict_proba(self._inputs(scores, size))

    def predict(self, X: ArrayLike) -> np.ndarray:
        scores, size = self._scores(X), len(self.subset_)
        return self.classifiers_[size - 1].predict(self._inputs(scores, size))

    def staged_predict(self, X: ArrayLike) -> Iterator[np.ndarray]:
        """Yield the predictions of each subset size, from 1 up."""
        scores = self._scores(X)
        for size, classifier in enumerate(self.classifiers_, 1):
            yield classifier.predict(self._inputs(scores, size))

    def _decompose(self, X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Learn all that does not depend on the ranking, and return the scores and the labels."""
        table, codes = training_data(self, X, y)
        labels = self.classes_[codes]
        self.mean_, self.scale_ = learn_scale(table)
        inputs = (table - self.mean_) / self.scale_
        self.axes_ = principal_axes(inputs)
        if not len(self.axes_):
            raise ValueError("There are no components to rank, because every input is constant")
        scores = product(inputs, self.axes_.T)
        self.variances_ = scores.var(axis=0)
        return scores, labels

    def _search(self, scores: np.ndarray, labels: np.ndarray, fits: _Fits) -> Self:
        self.merits_ = merits(scores, labels, self.ranking)
        self.order_ = np.argsort(-self.merits_, kind="stable")
        stages = []
        for size in range(1, min(self.components, len(self.order_)) + 1):
            subset = frozenset(self.order_[:size].tolist())
            if subset not in fits:
                inputs = self._inputs(scores, size)
                classifier = clone(self.classifier).fit(inputs, labels)
                fits[subset] = classifier, np.mean(classifier.predict(inputs) == labels)
            stages.append(fits[subset])
        self.classifiers_ = [classifier for classifier, _ in stages]
        self.training_accuracy_ = np.array([accuracy for _, accuracy in stages])
        self.subset_ = self.order_[: self.training_accuracy_.argmax() + 1].copy()
        return self

    def _scores(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "subset_")
        table = prediction_data(self, X)
        return product((table - self.mean_) / self.scale_, self.axes_.T)

    def _inputs(self, scores: np.ndarray, size: int) -> np.ndarray:
        # In order of variance, so that a fit depends on the subset and not on how it was ranked.
        columns = np.sort(self.order_[:size])
        return scores[:, columns] / np.sqrt(self.variances_[columns].mean())


def fit_rankings(
    classifier: Any, X: ArrayLike, y: ArrayLike, rankings: Iterable[str], components: int
) -> dict[str, RankedPCAClassifier]:
    """Fit one model for each ranking, sharing the PCA and the fits of equal subsets.

    If `classifier` is seeded with an integer, the models equal those of separate fits.
    """
    shared = RankedPCAClassifier(classifier, components=components)
    scores, labels = shared._decompose(X, y)
    fits: _Fits = {}
    return {
        ranking: copy(shared).set_params(ranking=ranking)._search(scores, labels, fits)
        for ranking in rankings
    }
