"""A classifier together with everything that must be learnt from its training rows alone."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from roughdx.models.preparation import Preparer


class PreparedClassifier(ClassifierMixin, BaseEstimator):
    """A pipeline of two steps, which also renumbers a classifier's `ranges` of columns."""

    def __init__(self, preparer: Preparer, classifier: Any):
        self.preparer = preparer
        self.classifier = classifier

    def fit(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None = None
    ) -> "PreparedClassifier":
        """`groups` matter only to a model that splits its rows again."""
        self.preparer_ = clone(self.preparer).fit(X, y)
        classifier = clone(self.classifier)
        if pairs := getattr(classifier, "ranges", ()):
            place = {column: at for at, column in enumerate(self.preparer_.columns_.tolist())}
            kept = ((low, high) for low, high in pairs if low in place and high in place)
            classifier.set_params(ranges=tuple((place[low], place[high]) for low, high in kept))
        self.classifier_ = classifier.fit(self.preparer_.transform(X), y)
        self.classes_ = self.classifier_.classes_
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.classifier_.predict_proba(self.preparer_.transform(X))

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
