"""A classifier together with everything that must be learnt from its training rows alone."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import has_fit_parameter

from roughdx.models.preparation import Preparer


def fit_with_groups(estimator: Any, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> Any:
    """An estimator that splits its rows again is told which belong to one patient."""
    estimator.fit(X, y, **({"groups": groups} if has_fit_parameter(estimator, "groups") else {}))
    return estimator


class PreparedClassifier(ClassifierMixin, BaseEstimator):
    """A pipeline of two steps, which also renumbers a classifier's `ranges` of columns."""

    def __init__(self, preparer: Preparer, classifier: Any):
        self.preparer = preparer
        self.classifier = classifier

    def fit(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None = None
    ) -> "PreparedClassifier":
        """`groups` matter only to a model that splits its rows again."""
        self.preparer_ = clone(self.preparer).fit(X, y, groups)
        classifier = clone(self.classifier)
        if pairs := getattr(classifier, "ranges", ()):
            place = {column: at for at, column in enumerate(self.preparer_.columns_.tolist())}
            kept = ((low, high) for low, high in pairs if low in place and high in place)
            classifier.set_params(ranges=tuple((place[low], place[high]) for low, high in kept))
        self.classifier_ = fit_with_groups(classifier, self.preparer_.transform(X), y, groups)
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
