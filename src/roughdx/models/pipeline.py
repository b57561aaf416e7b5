"""A classifier together with everything that must be learnt from its training rows alone."""

from copy import copy
from functools import cache
from inspect import signature
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from roughdx.models.preparation import Preparer

_PLAIN = (int, float, str, type(None))


@cache
def _takes_groups(kind: Any) -> bool:
    return "groups" in signature(kind.fit).parameters


def fit_with_groups(estimator: Any, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> Any:
    """Fit an estimator, and pass it the patient `groups` if its `fit` takes them."""
    estimator.fit(X, y, **({"groups": groups} if _takes_groups(estimator.__class__) else {}))
    return estimator


def _fresh(estimator: Any) -> Any:
    """Clone an unfitted estimator. Ours hold only plain settings, so a quicker copy serves."""
    is_ours = type(estimator).__module__.split(".")[:2] == ["roughdx", "methods"]
    is_plain = is_ours and all(isinstance(value, _PLAIN) for value in vars(estimator).values())
    return copy(estimator) if is_plain else clone(estimator)


class PreparedClassifier(ClassifierMixin, BaseEstimator):
    """A pipeline of two steps, which also renumbers a classifier's `ranges` of columns."""

    def __init__(self, preparer: Preparer, classifier: Any):
        self.preparer = preparer
        self.classifier = classifier

    def fit(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None = None
    ) -> "PreparedClassifier":
        """Fit both steps. `groups` matter only to a model that splits its rows again."""
        preparer = copy(self.preparer).fit(X, y, groups)
        return self.fit_prepared(preparer, preparer.transform(X), y, groups)

    def fit_prepared(
        self,
        preparer: Preparer,
        inputs: np.ndarray,
        y: np.ndarray,
        groups: np.ndarray | None,
        like: Any = None,
    ) -> "PreparedClassifier":
        """Fit the classifier on prepared inputs, starting from the fitted `like` if it can."""
        self.preparer_ = preparer
        classifier = _fresh(self.classifier)
        if type(like) is type(classifier) and hasattr(like, "start_from"):
            classifier.start_from(like)
        if hasattr(classifier, "read_from"):
            classifier.read_from(preparer)
        if pairs := getattr(classifier, "ranges", ()):
            place = {column: at for at, column in enumerate(self.preparer_.columns_.tolist())}
            kept = ((low, high) for low, high in pairs if low in place and high in place)
            classifier.set_params(ranges=tuple((place[low], place[high]) for low, high in kept))
        self.classifier_ = fit_with_groups(classifier, inputs, y, groups)
        self.classes_ = np.unique(y)
        return self

    @property
    def held_out_(self) -> np.ndarray | None:
        """The classifier's own held-out probabilities, unless a reduct has seen those rows."""
        return None if self.preparer.selector else getattr(self.classifier_, "held_out_", None)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.classifier_.predict_proba(self.preparer_.transform(X))

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
